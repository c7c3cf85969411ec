"""Benchmarks and training data: fetching, checking and reading them."""
