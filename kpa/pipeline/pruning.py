"""Which of the counted key points stay in a summary."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtree_unions, subtrees
from kpa.pipeline.evidence import WHOLE_FILE, Evidence

SAYS_IT_ALL = 0.85  # of a theme's sentences
# A point that extends a frame needs this many comments, and this share of its own, that fit it with this many times
# the odds of any other point.
LEAST_NEW, LEAST_NEW_SHARE, NEW_ODDS = 3, 0.5, 3
PER_PLACE = 0.93  # those that extraction chose later read worse, and a vague wording counts many comments


def worth_keeping(points: Sequence[KeyPoint], evidence: Evidence, rows: Sequence[set[int]], least: int) -> list[int]:
    """The ids of the supplied ones, and of those extracted that are neither rare nor repeats of the frame.

    `rows` holds each sentence's comments. One that makes a point of the frame may make a new one in its next sentence.
    And a saved point may loosely count a subject that its own wave lacked, so a new one need only fit far better.
    """
    kept, best = [], np.zeros(evidence.total)
    for point, own, count in zip(points, evidence.scores, evidence.sizes, strict=True):
        is_kept = point.source_row is None or count >= least
        if point.is_new and is_kept:
            is_better = own * (1 - best) > NEW_ODDS * best * (1 - own)
            new = {row for at in evidence.sentences[point.id] if is_better[at] for row in rows[at]}
            is_kept = len(new) >= max(LEAST_NEW, LEAST_NEW_SHARE * count)
        if is_kept:
            kept.append(point.id)
            best = np.maximum(best, own) if point.kind == POINT else best
    return kept


def by_comments_added(
    points: Sequence[KeyPoint], evidence: Evidence, fixed: Collection[str] = (), *, is_themed: bool
) -> list[KeyPoint]:
    """Each one's turn goes to whichever of its side adds most comments to those before it.

    So the sides keep their shares of any start of the list. In a tree with themes, so do the kinds.
    A supplied one keeps its turn, and so does one whose text is `fixed`.
    """
    left = [point for point in points if point.source_row is not None and point.text not in fixed]
    ordered, held = list(points), defaultdict[str, set[int]](set)
    turns = {point.id for point in left}
    for turn in points:
        kind = turn.kind if is_themed else ""
        if turn.id in turns:
            rivals = (point for point in left if point.side == turn.side and kind in ("", point.kind))
            gains = {point.id: len(evidence.matched[point.id] - held[kind]) * PER_PLACE**point.id for point in rivals}
            ordered[turn.id] = points[max(gains, key=gains.__getitem__)]
            left.remove(ordered[turn.id])
        held[kind] |= evidence.matched[ordered[turn.id].id]
    return ordered


def idle_themes(key_points: Sequence[KeyPoint], evidence: Evidence, min_count: int) -> set[int]:
    """Those that are the whole file's subject, or of which one point says nearly all.

    This goes by sentences: in long comments, a popular point stands beside most themes.
    A point with a side says all only if it leaves too few sentences for the other side to need the theme.
    """
    below, sentences = subtrees(key_points), subtree_unions(key_points, evidence.sentences)
    idle = set()
    for theme in (point.id for point in key_points if point.kind == THEME):
        children = [point.id for point in key_points if point.parent_id == theme]
        most_left = (1 - SAYS_IT_ALL) * len(sentences[theme])
        is_said = len(children) <= 1 and any(
            len(sentences[theme] - sentences[point.id]) <= (min(most_left, min_count - 1) if point.side else most_left)
            for point in key_points
            if point.id in children or (point.kind == POINT and not point.side and theme not in below[point.id])
        )
        if evidence.shares[theme] > WHOLE_FILE or is_said:
            idle.add(theme)
    return idle
