"""TNCF's inner loop, compiled: take key points out of a forest and put them back at their best place.

The forest is the two arrays of `Forest.from_labels`, changed in place, with room for one cluster a
key point. Arrays over clusters have one more entry, which `NO_PARENT` (-1) indexes: it stands for
a cluster above all roots, so that becoming a root is no special case.

The loops are spelled out because numba takes several times longer to compile array expressions.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from kpa.hierarchy.forest import NO_PARENT

# A move must gain more than rounding can, or the search might never end.
LEAST_GAIN = 1e-9


def improve(gains: np.ndarray, order: np.ndarray, labels: np.ndarray, parents: np.ndarray) -> None:
    """Move each key point in `order`, then each cluster of several, until a round changes nothing."""
    workspace = np.empty((6, len(labels) + 1))
    changed = True
    while changed:
        changed = False
        for node in order.reshape(-1, 1):
            changed |= _reinsert(node, gains, labels, parents, workspace)
        for cluster in _clusters_of_several(order, labels):
            changed |= _reinsert(cluster, gains, labels, parents, workspace)


def _clusters_of_several(order: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    members: dict[int, list[int]] = {}
    for node, label in zip(order.tolist(), labels[order].tolist(), strict=True):
        members.setdefault(label, []).append(node)
    return [np.array(cluster) for cluster in members.values() if len(cluster) > 1]


def _cached_njit(function: Callable[..., bool]) -> Callable[..., bool]:
    try:
        return njit(cache=True)(function)
    except RuntimeError:  # numba has nowhere to write, so each process compiles
        return njit(function)


@_cached_njit
def _reinsert(
    moving: np.ndarray, gains: np.ndarray, labels: np.ndarray, parents: np.ndarray, workspace: np.ndarray
) -> bool:
    """Move key points of one cluster to their best place, and say whether that is a new one."""
    for row in range(len(workspace)):
        for cluster in range(len(labels) + 1):
            workspace[row, cluster] = 0
    sizes, under, over, adoptions = workspace[0], workspace[1], workspace[2], workspace[3]
    _weigh_clusters(moving, gains, labels, sizes, workspace[4], workspace[5])
    _weigh_lineages(parents, workspace[4], workspace[5], under, over)
    home = labels[moving[0]]
    for cluster in range(len(labels)):
        if sizes[cluster] and over[cluster] > 0:
            # A home that is left empty hands its children to its parent.
            orphaned = parents[cluster] == home and not sizes[home]
            adoptions[parents[home] if orphaned else parents[cluster]] += over[cluster]
    best, place, inside = under[home] + over[home] + LEAST_GAIN, home, True
    stays = True
    for cluster in range(NO_PARENT, len(labels)):
        if sizes[cluster] and under[cluster] + over[cluster] > best:
            best, place, inside, stays = under[cluster] + over[cluster], cluster, True, False
        if (sizes[cluster] or cluster == NO_PARENT) and under[cluster] + adoptions[cluster] > best:
            best, place, inside, stays = under[cluster] + adoptions[cluster], cluster, False, False
    if not stays:
        _move(moving, place, inside, labels, parents, sizes, over)
    return not stays


@njit
def _weigh_clusters(
    moving: np.ndarray, gains: np.ndarray, labels: np.ndarray, sizes: np.ndarray, to: np.ndarray, back: np.ndarray
) -> None:
    """Count who stays in each cluster, and sum the gains from the moving key points to them and back."""
    for node in range(len(labels)):
        stays, outgoing, incoming = True, 0.0, 0.0
        for mover in moving:
            stays &= mover != node
            outgoing += gains[mover, node]
            incoming += gains[node, mover]
        if stays:
            sizes[labels[node]] += 1
            to[labels[node]] += outgoing
            back[labels[node]] += incoming


@njit
def _weigh_lineages(parents: np.ndarray, to: np.ndarray, back: np.ndarray, under: np.ndarray, over: np.ndarray) -> None:
    """Sum the gain of being under each cluster and its ancestors, and of being over its subtree."""
    for cluster in range(len(parents)):
        ancestor = cluster
        while ancestor != NO_PARENT:
            under[cluster] += to[ancestor]
            over[ancestor] += back[cluster]
            ancestor = parents[ancestor]


@njit
def _move(
    moving: np.ndarray,
    place: int,
    inside: bool,
    labels: np.ndarray,
    parents: np.ndarray,
    sizes: np.ndarray,
    over: np.ndarray,
) -> None:
    """Put the key points inside the cluster `place`, or under it and over those of its children that gain."""
    home = labels[moving[0]]
    if not sizes[home]:
        for cluster in range(len(parents)):
            if parents[cluster] == home:
                parents[cluster] = parents[home]
        parents[home] = NO_PARENT
    label = place
    if not inside:
        label = 0
        while sizes[label]:
            label += 1
        for cluster in range(len(parents)):
            if sizes[cluster] and parents[cluster] == place and over[cluster] > 0:
                parents[cluster] = label
        parents[label] = place
    for mover in moving:
        labels[mover] = label
