"""From comments to a counted tree of key points, and its files."""
