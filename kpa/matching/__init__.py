"""Scoring how well a sentence matches a key point."""
