"""Slow, obvious builders to check the fast ones against.

A forest here is a dict from each cluster, a frozenset of key points, to its parent or None.
"""

from itertools import product

import numpy as np

from kpa.hierarchy.builders.reduced_forest import reduced_forest


def as_dict(forest):
    clusters = [frozenset(cluster) for cluster in forest.clusters]
    return {
        cluster: None if parent is None else clusters[parent]
        for cluster, parent in zip(clusters, forest.parents, strict=True)
    }


def lineage(forest, cluster):
    return [] if cluster is None else [cluster, *lineage(forest, forest[cluster])]


def relations(forest):
    return {
        (i, j) for cluster in forest for above in lineage(forest, cluster) for i in cluster for j in above if i != j
    }


def objective(forest, scores, threshold):
    return sum(scores[pair] - threshold for pair in relations(forest))


def without(forest, moving):
    home = next(cluster for cluster in forest if moving <= cluster)
    rest = home - moving
    heir = rest or forest[home]
    others = {cluster: heir if above == home else above for cluster, above in forest.items() if cluster != home}
    return others | ({rest: forest[home]} if rest else {})


def placements(forest, moving):
    """Every way to add a cluster: inside another, or under one (or none) with any of its children."""
    for host in forest:
        joined = host | moving
        yield {
            joined if cluster == host else cluster: joined if above == host else above
            for cluster, above in forest.items()
        }
    for parent in [None, *forest]:
        children = [cluster for cluster in forest if forest[cluster] == parent]
        for parents in product([parent, moving], repeat=len(children)):
            yield forest | {moving: parent} | dict(zip(children, parents, strict=True))


def every_forest(size):
    forests = [{}]
    for node in range(size):
        grown = (placed for forest in forests for placed in placements(forest, frozenset([node])))
        forests = list({frozenset(forest.items()): forest for forest in grown}.values())
    return forests


def tncf(scores, threshold):
    def reinsert(forest, moving):
        options = [forest, *placements(without(forest, moving), moving)]
        return max(options, key=lambda option: round(objective(option, scores, threshold), 9))

    order = sorted(range(len(scores)), key=lambda j: scores[j, j] - scores[:, j].sum())
    forest, before = as_dict(reduced_forest(scores, threshold)), None
    while forest != before:
        before = forest
        for node in order:
            forest = reinsert(forest, frozenset([node]))
        for cluster in sorted(forest, key=lambda cluster: min(map(order.index, cluster))):
            if len(cluster) > 1:
                forest = reinsert(forest, cluster)
    return forest


def greedy_gs(clusters, scores, threshold):
    def total(forest):
        return sum(
            scores[np.ix_(list(cluster), list(above))].mean() - threshold
            for cluster in forest
            for above in lineage(forest, forest[cluster])
        )

    forest = dict.fromkeys(clusters)
    while True:
        options = [
            forest | {child: parent}
            for child, parent in product(forest, repeat=2)
            if forest[child] is None and child not in lineage(forest, parent)
        ]
        best = max([forest, *options], key=total)
        if best is forest:
            return forest
        forest = best
