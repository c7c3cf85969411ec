"""Which of the counted key points stay in a summary. `matched` holds each one's own rows."""

from collections.abc import Sequence
from dataclasses import replace

from kpa.extraction.themes import WHOLE_FILE
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtrees

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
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


def with_few_roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], comments: int) -> list[KeyPoint]:
    """Those that stay, with their ids. A root too many goes under the theme that has half its comments, or goes."""
    below, rows = subtrees(key_points), _subtree_rows(key_points, matched)
    roots = sorted((point.id for point in key_points if point.parent_id is None), key=lambda id: -len(rows[id]))
    surplus = [id for id in roots[MOST_ROOTS:] if len(rows[id]) < NOTABLE * comments]
    staying = {id: key_points[id] for root in roots if root not in surplus for id in below[root]}
    themes = sorted((id for id, point in staying.items() if point.kind == THEME), key=lambda id: len(rows[id]))
    for root in surplus:
        shared = {theme: len(rows[root] & rows[theme]) for theme in themes}
        if 2 * max(shared.values(), default=0) >= len(rows[root]):
            staying |= {id: key_points[id] for id in below[root]}
            staying[root] = replace(key_points[root], parent_id=max(shared, key=shared.__getitem__))
    return [staying[id] for id in sorted(staying)]


def idle_themes(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], shares: Sequence[float]) -> set[int]:
    """Those whose `shares` of the sentences are the whole file's subject, or whose only child says nearly all."""
    sizes, idle = list(map(len, _subtree_rows(key_points, matched))), set()
    for theme in (point for point in key_points if point.kind == THEME):
        children = [sizes[point.id] for point in key_points if point.parent_id == theme.id]
        if shares[theme.id] > WHOLE_FILE or (len(children) == 1 and children[0] >= SAYS_IT_ALL * sizes[theme.id]):
            idle.add(theme.id)
    return idle


def _subtree_rows(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> list[set[int]]:
    return [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
