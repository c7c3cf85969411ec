"""Shares, their intervals, and comparisons between groups."""
