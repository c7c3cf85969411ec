"""Which of the counted key points stay in a summary. `matched` holds each one's own rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kpa.extraction.themes import WHOLE_FILE
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtrees
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.relating import Supports

MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
LAST_RESORT = 0.1  # of the scorer's threshold: the score from which a root too many goes under a theme
SAYS_IT_ALL = 0.75  # of a theme's sentences
# A theme with less focus is vague ("Service"), unless the key points under it explain this share of its sentences.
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
    """Those that are the whole file's subject, that are vague, or of which one point says nearly all.

    This goes by sentences: in long comments, a popular point stands beside most themes.
    """
    matched, below, idle = evidence.sentences, subtrees(key_points), set()
    rows = _subtree_rows(key_points, matched)
    for theme in (point.id for point in key_points if point.kind == THEME):
        own, children = matched[theme], [point.id for point in key_points if point.parent_id == theme]
        explained = own & set().union(*(rows[id] for id in children))
        is_vague = evidence.focus[theme] < LEAST_FOCUS and len(explained) < LEAST_EXPLAINED * len(own)
        points = [p.id for p in key_points if (p.kind == POINT or p.id in children) and theme not in below[p.id]]
        enough = SAYS_IT_ALL * len(rows[theme])
        is_said = len(children) <= 1 and any(len(rows[id] & rows[theme]) >= enough for id in points)
        if evidence.shares[theme] > WHOLE_FILE or is_vague or is_said:
            idle.add(theme)
    return idle


def with_few_roots(supports: Supports, matched: Sequence[set[int]], comments: int) -> list[KeyPoint]:
    """Those that stay, with their ids. While roots are too many, the smallest goes under its likeliest larger theme.

    A notable one needs a higher score, by its size. If that is not enough, the smallest go.
    """
    points = list(supports.key_points)
    is_theme = np.array([point.kind == THEME for point in points])
    for root in reversed(_roots(points, matched)):
        if sum(point.parent_id is None for point in points) <= MOST_ROOTS:
            break
        sizes = np.array(list(map(len, _subtree_rows(points, matched))))
        scores = np.where(is_theme & (sizes > sizes[root]), supports.scores[root], 0)
        if scores.max() > LAST_RESORT * max(1, sizes[root] / (NOTABLE * comments)) * supports.threshold:
            points[root] = replace(points[root], parent_id=int(scores.argmax()))
    below, surplus = subtrees(points), list(_roots(points, matched).items())[MOST_ROOTS:]
    gone = {id for root, size in surplus if size < NOTABLE * comments for id in below[root]}
    return [point for point in points if point.id not in gone]


def _roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> dict[int, int]:
    """Their sizes by their ids, the largest first."""
    rows = _subtree_rows(key_points, matched)
    sizes = {point.id: len(rows[point.id]) for point in key_points if point.parent_id is None}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))


def _subtree_rows(key_points: Sequence[KeyPoint], matched: Sequence[set[int]]) -> list[set[int]]:
    return [set().union(*(matched[id] for id in own)) for own in subtrees(key_points)]
