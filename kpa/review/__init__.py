"""Reviewing a saved summary: the `Review` type, its server and its page."""
