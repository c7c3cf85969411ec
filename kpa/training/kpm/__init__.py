"""Training, evaluating and selecting key point matchers."""
