"""Models, data sets and metrics as others get them: with cards, on the Hub, or without this package."""
