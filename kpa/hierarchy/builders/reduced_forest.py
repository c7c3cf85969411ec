"""Reduced forest: threshold the graph, then drop what a forest can't hold."""

import numpy as np

from kpa.hierarchy.builders.clusters import cluster_means
from kpa.hierarchy.forest import NO_PARENT, Forest


def reduced_forest(scores: np.ndarray, threshold: float) -> Forest:
    """Contract the cycles among edges above the threshold, drop implied edges, and keep one parent each."""
    reaches = _closure(scores > threshold)
    leaders, labels = np.unique((reaches & reaches.T).argmax(axis=1), return_inverse=True)
    under = reaches[np.ix_(leaders, leaders)]
    np.fill_diagonal(under, False)
    directly_under = under & ~_two_steps(under)
    # The larger cluster wins, and the higher mean score settles a tie.
    sizes = directly_under * np.bincount(labels)
    largest = directly_under & (sizes == sizes.max(axis=1, keepdims=True))
    best = np.where(largest, cluster_means(scores, labels), -np.inf).argmax(axis=1)
    return Forest.from_labels(labels, np.where(largest.any(axis=1), best, NO_PARENT))


def _closure(edges: np.ndarray) -> np.ndarray:
    """Who reaches whom in any number of steps, none included."""
    reaches = edges | np.eye(len(edges), dtype=bool)
    while not np.array_equal(further := _two_steps(reaches), reaches):
        reaches = further
    return reaches


def _two_steps(edges: np.ndarray) -> np.ndarray:
    # NumPy multiplies floats with BLAS, and booleans in a far slower loop.
    steps = edges.astype(np.float32)
    return steps @ steps > 0
