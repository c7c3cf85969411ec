"""Arranging key points in a forest.

Everywhere, `scores[i, j]` is how far key point `i` supports the more general `j`.
"""
