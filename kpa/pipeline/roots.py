"""Bringing a counted tree down to a few roots."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtree_unions, subtrees
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.relating import Supports

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
LAST_RESORT = 0.07  # the support from which a root too many gets a parent, where 1 is enough for any root


def with_few_roots(supports: Supports, evidence: Evidence, comments: int) -> list[KeyPoint]:
    """Those that stay, with their ids. From the smallest up, each root goes under what it supports most, if enough.

    While roots are too many, less is enough, the more so for a small one. If they are still too many, the smallest go.
    """
    points, notable = list(supports.key_points), NOTABLE * comments
    sizes = _sizes(points, evidence)
    for root in reversed(_roots(points, sizes)):
        are_many = len(_roots(points, sizes)) > MOST_ROOTS
        enough = min(1, LAST_RESORT * max(1, sizes[root] / notable)) if are_many else 1
        support = _support(points[root], points, sizes, supports, evidence)
        if support.max() > enough:
            points[root] = replace(points[root], parent_id=int(support.argmax()))
            sizes = _sizes(points, evidence)
    below, surplus = subtrees(points), _roots(points, sizes)[MOST_ROOTS:]
    gone = {id for root in surplus if sizes[root] < notable for id in below[root]}
    return [point for point in points if point.id not in gone]


def _support(
    root: KeyPoint, points: Sequence[KeyPoint], sizes: NDArray[np.intp], supports: Supports, evidence: Evidence
) -> NDArray[np.float64]:
    """For each possible parent that shares a sentence with the root: its score, as a multiple of the threshold.

    A point adds the share of its sentences that the parent counts too. It may go under any theme, or a larger point
    of its side. Without a side, that point might wish the opposite. A theme goes only under a larger theme.
    """
    is_theme, is_larger = np.array([point.kind == THEME for point in points]), sizes > sizes[root.id]
    support = supports.scores[root.id] / supports.threshold
    if root.kind == POINT:
        own = evidence.sentences[root.id]
        support = support + np.array([len(own & other) for other in evidence.sentences]) / max(1, len(own))
        is_open = is_theme | (is_larger & [bool(root.side) and point.side == root.side for point in points])
    else:
        is_open = is_theme & is_larger
    sentences = subtree_unions(points, evidence.sentences)
    return np.where(is_open & [not own.isdisjoint(sentences[root.id]) for own in sentences], support, 0)


def _sizes(points: Sequence[KeyPoint], evidence: Evidence) -> NDArray[np.intp]:
    """Each one's number of comments, with those under it."""
    return np.array(list(map(len, subtree_unions(points, evidence.matched))))


def _roots(points: Sequence[KeyPoint], sizes: NDArray[np.intp]) -> list[int]:
    """Their ids, the largest first."""
    return sorted((point.id for point in points if point.parent_id is None), key=lambda id: -sizes[id])
