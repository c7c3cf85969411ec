"""The `Summary` that users hold, and its folder."""
