"""Which of the counted key points stay in a summary. `matched` holds each one's own rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from kpa.coding.sides import are_opposed
from kpa.extraction.themes import WHOLE_FILE
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtrees
from kpa.pipeline.evidence import Evidence

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
# The cosine from which a root too many goes under a theme, what that rises by with its share of the comments,
# and the cosine from which any root does.
AKIN, AKIN_PER_SHARE, SAME_SUBJECT = 0.52, 4, 0.87
SAYS_IT_ALL = 0.75  # of a key point's comments
# A theme with less focus is vague ("Service"), unless the key points under it explain this share of its comments.
LEAST_FOCUS, LEAST_EXPLAINED = 0.97, 0.25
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


def idle_themes(key_points: Sequence[KeyPoint], evidence: Evidence) -> set[int]:
    """Those that are the whole file's subject, that are vague, or of which one point says nearly all."""
    matched, below, idle = evidence.matched, subtrees(key_points), set()
    rows = _subtree_rows(key_points, matched)
    for theme in (point.id for point in key_points if point.kind == THEME):
        own, children = matched[theme], [point.id for point in key_points if point.parent_id == theme]
        explained = own & set().union(*(rows[id] for id in children))
        is_vague = evidence.focus[theme] < LEAST_FOCUS and len(explained) < LEAST_EXPLAINED * len(own)
        points = [p.id for p in key_points if (p.kind == POINT or p.id in children) and theme not in below[p.id]]
        is_said = len(children) <= 1 and any(_says_all(rows[id], rows[theme]) for id in points)
        if evidence.shares[theme] > WHOLE_FILE or is_vague or is_said:
            idle.add(theme)
    return idle


def repeats(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> dict[int, int]:
    """For each extracted point that counts nearly the same comments as an earlier one, that one."""
    found: dict[int, int] = {}
    extracted = [point for point in key_points if point.kind == POINT and point.source_row is not None]
    for first, second in combinations(extracted, 2):
        if first.id in found or are_opposed(first.side, second.side):
            continue
        one, other = matched[first.id], matched[second.id]
        if _says_all(one, other) and _says_all(other, one):
            found.setdefault(second.id, first.id)
    return found


def with_few_roots(key_points: Sequence[KeyPoint], evidence: Evidence, comments: int) -> list[KeyPoint]:
    """Those that stay, with their ids. While roots are too many, the smallest goes under a larger theme that is akin.

    If that is not enough, the smallest go. A root on the same subject as a larger theme always goes under it.
    """
    points, matched = list(key_points), evidence.matched
    for root, size in reversed(_roots(points, matched).items()):
        own, rows = subtrees(points)[root], _subtree_rows(points, matched)
        is_crowded = sum(point.parent_id is None for point in points) > MOST_ROOTS
        least = min(SAME_SUBJECT, AKIN + AKIN_PER_SHARE * size / comments) if is_crowded else SAME_SUBJECT
        themes = [p.id for p in points if p.kind == THEME and p.id not in own and len(rows[p.id]) > len(rows[root])]
        akin = evidence.akin[root, themes]
        if akin.max(initial=0) >= least:
            points[root] = replace(points[root], parent_id=themes[akin.argmax()])
    below, surplus = subtrees(points), list(_roots(points, matched).items())[MOST_ROOTS:]
    gone = {id for root, size in surplus if size < NOTABLE * comments for id in below[root]}
    return [point for point in points if point.id not in gone]


def _says_all(first: set[int], second: set[int]) -> bool:
    return len(first & second) >= SAYS_IT_ALL * len(second)


def _roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> dict[int, int]:
    """Their sizes by their ids, the largest first."""
    rows = _subtree_rows(key_points, matched)
    sizes = {point.id: len(rows[point.id]) for point in key_points if point.parent_id is None}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))


def _subtree_rows(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> list[set[int]]:
    return [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
