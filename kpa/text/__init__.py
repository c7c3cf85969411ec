"""Sentences, words and their spelling."""
