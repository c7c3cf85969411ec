"""Which of the counted key points stay in a summary. `matched` holds each one's own rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.extraction.themes import WHOLE_FILE
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtrees
from kpa.matching.curve import unit

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE, LARGE = 0.02, 0.05  # a root with the second share never makes room for another
AKIN = 0.55  # the cosine of two key points' sentences from which one may stand under the other
SAYS_IT_ALL = 0.75
# A point that extends a frame needs this many comments that the frame's points lack, and this share of its own.
LEAST_NEW, LEAST_NEW_SHARE = 3, 0.5


def worth_keeping(points: Sequence[KeyPoint], matched: Sequence[set[int]], min_count: int) -> list[int]:
    """The places of the supplied ones, and of those extracted that are neither rare nor repeats of the frame."""
    kept, said = [], set[int]()
    for place, (point, rows) in enumerate(zip(points, matched, strict=True)):
        if point.is_new:
            is_kept = len(rows) >= min_count and len(rows - said) >= max(LEAST_NEW, LEAST_NEW_SHARE * len(rows))
        else:
            is_kept = point.source_row is None or len(rows) >= min_count
        if is_kept:
            kept.append(place)
            said |= rows if point.kind == POINT else set()
    return kept


def kinship(corpus: Corpus, holds: NDArray[np.bool_]) -> NDArray[np.floating]:
    """The cosines between the centres of the sentences that each key point `holds`, seen from the centre of all."""
    centres = unit(holds.astype(np.float32) @ (corpus.embeddings - corpus.embeddings.mean(axis=0)))
    return (centres @ centres.T).round(4)


def with_few_roots(
    key_points: Sequence[KeyPoint], matched: Sequence[set[int]], akin: NDArray[np.floating], comments: int
) -> list[KeyPoint]:
    """Those that stay, with their ids. While roots are too many, the smallest goes under a larger theme that is akin.

    If that is not enough, the smallest go.
    """
    points = list(key_points)
    for root, size in reversed(_roots(points, matched).items()):
        if len(_roots(points, matched)) <= MOST_ROOTS or size >= LARGE * comments:
            break
        own, rows = subtrees(points)[root], _subtree_rows(points, matched)
        themes = [p.id for p in points if p.kind == THEME and p.id not in own and len(rows[p.id]) > len(rows[root])]
        if themes and akin[root, themes].max() >= AKIN:
            points[root] = replace(points[root], parent_id=themes[akin[root, themes].argmax()])
    below, surplus = subtrees(points), list(_roots(points, matched).items())[MOST_ROOTS:]
    gone = {id for root, size in surplus if size < NOTABLE * comments for id in below[root]}
    return [point for point in points if point.id not in gone]


def idle_themes(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], shares: Sequence[float]) -> set[int]:
    """Those whose `shares` of the sentences are the whole file's subject, or of which one point says nearly all."""
    rows, idle = _subtree_rows(key_points, matched), set()
    for theme in (point for point in key_points if point.kind == THEME):
        children = [point.id for point in key_points if point.parent_id == theme.id]
        peers = [point.id for point in key_points if point.kind == POINT and point.parent_id == theme.parent_id]
        said = max((len(rows[id] & rows[theme.id]) for id in children or peers), default=0)
        if shares[theme.id] > WHOLE_FILE or (len(children) <= 1 and said >= SAYS_IT_ALL * len(rows[theme.id])):
            idle.add(theme.id)
    return idle


def _roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> dict[int, int]:
    """Their sizes by their ids, the largest first."""
    rows = _subtree_rows(key_points, matched)
    sizes = {point.id: len(rows[point.id]) for point in key_points if point.parent_id is None}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))


def _subtree_rows(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> list[set[int]]:
    return [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
