"""Arranging key points in a tree, equivalent ones as one node."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kpa.frame.records import KeyPoint
from kpa.frame.tree import subtrees
from kpa.hierarchy.builders import find_builder
from kpa.pipeline.relating import Supports


def arrange(supports: Supports, builder: str, *, keeps_tree: bool = False) -> list[KeyPoint]:
    """The key points that remain, with their ids, and with parents and other wordings filled in.

    A supplied key point is never merged away and takes in no other, and with `keeps_tree` it keeps its parent too.
    """
    key_points = supports.key_points
    order = sorted(range(len(key_points)), key=lambda id: (key_points[id].text, key_points[id].side or ""))
    forest = find_builder(builder)(supports.scores[np.ix_(order, order)], supports.threshold)
    # Supplied key points come first, then extracted ones from the best down: the first speaks for its cluster.
    clusters = [[key_points[id] for id in sorted(order[place] for place in own)] for own in forest.clusters]
    placed = []
    for (first, *others), parent in zip(clusters, forest.parents, strict=True):
        if first.source_row is not None:
            first = replace(first, other_wordings=tuple(point.text for point in others))
        placed.append(replace(first, parent_id=None if parent is None else clusters[parent][0].id))
        placed += [replace(point, parent_id=first.id) for point in others if point.source_row is None]
    if keeps_tree:
        placed = [key_points[point.id] if point.source_row is None else point for point in placed]
    return sorted(placed, key=lambda point: point.id)


def merge(key_points: Sequence[KeyPoint], gone: int, kept: int) -> list[KeyPoint]:
    """With the wordings and children of one given to another, which takes its place if it stood under it."""
    points, giver, taker = list(key_points), key_points[gone], key_points[kept]
    points[kept] = replace(
        taker,
        other_wordings=(*taker.other_wordings, giver.text, *giver.other_wordings),
        parent_id=giver.parent_id if kept in subtrees(points)[gone] else taker.parent_id,
    )
    return [replace(point, parent_id=kept) if point.parent_id == gone else point for point in points]
