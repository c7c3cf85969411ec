"""Giving a summary few roots: the smallest are dropped, and so are themes that add nothing."""

from collections.abc import Sequence

from kpa.frame.records import THEME, KeyPoint
from kpa.frame.tree import subtrees

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
SAYS_IT_ALL = 0.75  # a theme's only child that has this share of its comments takes its place


def with_few_roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], comments: int) -> list[int]:
    """The places of the key points that stay. `matched` holds each one's own rows."""
    below = subtrees(key_points)
    sizes = [len(set().union(*(matched[id] for id in own))) for own in below]
    roots = sorted((point.id for point in key_points if point.parent_id is None), key=lambda id: -sizes[id])
    gone = {id for root in roots[MOST_ROOTS:] if sizes[root] < NOTABLE * comments for id in below[root]}
    for theme in (point for point in key_points if point.kind == THEME):
        children = [sizes[point.id] for point in key_points if point.parent_id == theme.id]
        if len(children) == 1 and children[0] >= SAYS_IT_ALL * sizes[theme.id]:
            gone.add(theme.id)
    return [point.id for point in key_points if point.id not in gone]


def most_telling(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], most: int) -> list[int]:
    """The places of the supplied ones and the themes, and then of each point that adds most comments to the others."""
    rows = [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
    kept = [point.id for point in key_points if point.source_row is None or point.kind == THEME][:most]
    said = set[int]().union(*(rows[id] for id in kept if key_points[id].kind != THEME))
    while len(kept) < most:
        kept.append(max((id for id in range(len(rows)) if id not in kept), key=lambda id: (len(rows[id] - said), -id)))
        said |= rows[kept[-1]]
    return sorted(kept)
