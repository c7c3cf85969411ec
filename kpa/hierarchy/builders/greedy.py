"""The greedy builders: cluster equivalent key points first, then add the best edge while one is left."""

import numpy as np

from kpa.hierarchy.builders.clusters import cluster_means
from kpa.hierarchy.forest import NO_PARENT, Forest


def greedy(scores: np.ndarray, threshold: float) -> Forest:
    """Add edges by falling mean score, while it reaches the threshold and the graph stays a forest."""
    labels = _equivalents(scores, threshold)
    means = cluster_means(scores, labels)
    parents, roots = np.full(len(means), NO_PARENT), np.arange(len(means))
    edges = np.argwhere(means >= threshold)
    for child, parent in edges[np.argsort(-means[tuple(edges.T)], kind="stable")].tolist():
        if parents[child] == NO_PARENT and roots[parent] != child:
            parents[child] = parent
            roots[roots == child] = roots[parent]
    return Forest.from_labels(labels, parents)


def greedy_gs(scores: np.ndarray, threshold: float) -> Forest:
    """Add the edge that most raises the sum of mean score - threshold over clusters and their ancestors."""
    labels = _equivalents(scores, threshold)
    # gains[root, cluster] is what hanging that root's whole tree under the cluster would add.
    gains = cluster_means(scores, labels) - threshold
    # No tree can hang under one of its own clusters. The sums below carry this mark along.
    np.fill_diagonal(gains, -np.inf)
    parents, roots = np.full(len(gains), NO_PARENT), np.arange(len(gains))
    while True:
        child, parent = divmod(int(gains.argmax()), len(gains))
        if gains[child, parent] <= 0:
            return Forest.from_labels(labels, parents)
        moved = roots == child
        parents[child], roots[moved] = parent, roots[parent]
        gains[roots[parent]] += gains[child]
        gains[:, moved] += gains[:, [parent]]
        gains[child] = -np.inf


def _equivalents(scores: np.ndarray, threshold: float) -> np.ndarray:
    """Cluster labels, by average linkage on the weaker of each pair's two scores."""
    # Imported here because it is slow to import and the default builder does without it.
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(scores) == 1:
        return np.zeros(1, dtype=np.int64)
    distances = 1 - np.minimum(scores, scores.T)[np.triu_indices(len(scores), k=1)]
    return fcluster(linkage(distances, "average"), 1 - threshold, "distance") - 1
