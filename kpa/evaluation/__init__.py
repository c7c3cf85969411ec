"""Measures of matching, hierarchies and summaries, as plain functions on arrays."""
