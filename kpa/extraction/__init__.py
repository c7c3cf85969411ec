"""Finding key points in what people wrote."""
