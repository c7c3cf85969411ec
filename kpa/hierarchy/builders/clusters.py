"""Scores between clusters, from the scores between their key points."""

import numpy as np


def cluster_sums(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """At `[a, b]`, the sum of the scores from cluster `a` to cluster `b`. Labels count up from 0."""
    membership = np.eye(labels.max() + 1)[labels]
    return membership.T @ scores @ membership


def cluster_means(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """At `[a, b]`, the mean score from cluster `a` to cluster `b`."""
    sizes = np.bincount(labels)
    return cluster_sums(scores, labels) / np.outer(sizes, sizes)
