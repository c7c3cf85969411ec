"""Running a network: where, at what precision, in which batches."""
