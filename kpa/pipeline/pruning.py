"""Which of the counted key points stay in a summary. `matched` holds each one's own rows, and results are places."""

from collections.abc import Sequence

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtrees

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
SAYS_IT_ALL = 0.75  # a theme's only child that has this share of its comments takes its place
# A point that extends a frame needs this many comments that the frame's points lack, and this share of its own.
LEAST_NEW, LEAST_NEW_SHARE = 3, 0.5


def worth_keeping(points: Sequence[KeyPoint], matched: Sequence[set[int]], min_count: int) -> list[int]:
    """The supplied ones, and of those extracted that are neither rare nor repeats of the frame."""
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


def with_few_roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], comments: int) -> list[int]:
    """All but the smallest roots, and the themes that add nothing."""
    below, sizes = subtrees(key_points), list(map(len, _subtree_rows(key_points, matched)))
    roots = sorted((point.id for point in key_points if point.parent_id is None), key=lambda id: -sizes[id])
    gone = {id for root in roots[MOST_ROOTS:] if sizes[root] < NOTABLE * comments for id in below[root]}
    for theme in (point for point in key_points if point.kind == THEME):
        children = [sizes[point.id] for point in key_points if point.parent_id == theme.id]
        if len(children) == 1 and children[0] >= SAYS_IT_ALL * sizes[theme.id]:
            gone.add(theme.id)
    return [point.id for point in key_points if point.id not in gone]


def most_telling(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], most: int) -> list[int]:
    """The supplied ones, and then each that adds most comments to those of its kind."""
    rows = _subtree_rows(key_points, matched)
    kept, said = list[int](), {THEME: set[int](), POINT: set[int]()}

    def worth(point: KeyPoint) -> tuple[bool, int]:
        return point.source_row is None, len(rows[point.id] - said[point.kind])

    while len(kept) < most:
        best = max((point for point in key_points if point.id not in kept), key=worth)
        kept.append(best.id)
        said[best.kind] |= rows[best.id]
    return sorted(kept)


def _subtree_rows(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> list[set[int]]:
    return [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
