"""Scores between clusters, from the scores between their key points."""

import numpy as np


def cluster_means(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """At `[a, b]`, the mean score from cluster `a` to cluster `b`. Labels count up from 0."""
    sizes = np.bincount(labels)
    membership = np.eye(len(sizes))[labels]
    return membership.T @ scores @ membership / np.outer(sizes, sizes)
