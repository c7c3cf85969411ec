"""Fitting the small classifiers in `model_cards/heads`."""
