"""A result as a page, as terminal text and as sheets."""
