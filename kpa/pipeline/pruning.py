"""Which of the counted key points stay in a summary. `matched` holds each one's own rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtree_unions, subtrees
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.relating import Supports

WHOLE_FILE = 0.5  # a theme that counts more of the sentences is what they are all about
TWINS = 0.7  # the lower of two key points' scores for each other, plus Dice's coefficient of their sentences
AGREEING = 0.2  # the least such score of two points, since opposite wishes can share sentences
SAYS_IT_ALL = 0.85  # of a theme's sentences
# A theme with less focus is vague ("Service"), unless the key points under it explain this share of its sentences.
LEAST_FOCUS, LEAST_EXPLAINED = 0.92, 0.25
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


def twins(supports: Supports, evidence: Evidence) -> dict[int, int]:
    """For each extracted one that repeats an earlier one that stays, the id of the first such.

    Twins count much the same sentences, or fewer if a learned scorer relates them both ways.
    """
    points = [p for p in supports.key_points if p.source_row is not None and evidence.shares[p.id] <= WHOLE_FILE]
    mutual = np.minimum(supports.scores, supports.scores.T).clip(min=0) * supports.is_learned
    found: dict[int, int] = {}
    for first, second in combinations(points, 2):
        own, other, score = evidence.sentences[first.id], evidence.sentences[second.id], mutual[first.id, second.id]
        is_alike = (first.kind, first.side) == (second.kind, second.side) and (first.kind == THEME or score > AGREEING)
        if is_alike and first.id not in found and score + 2 * len(own & other) / max(1, len(own) + len(other)) > TWINS:
            found.setdefault(second.id, first.id)
    return found


def idle_themes(key_points: Sequence[KeyPoint], evidence: Evidence) -> set[int]:
    """Those that are the whole file's subject, that are vague, or of which one point says nearly all.

    This goes by sentences: in long comments, a popular point stands beside most themes.
    A point with a side never says all, since the other side needs the theme.
    """
    below, sentences, idle = subtrees(key_points), subtree_unions(key_points, evidence.sentences), set()
    for theme in (point.id for point in key_points if point.kind == THEME):
        own, children = evidence.sentences[theme], [point.id for point in key_points if point.parent_id == theme]
        explained = own & set().union(*(sentences[id] for id in children))
        is_vague = evidence.focus[theme] < LEAST_FOCUS and len(explained) < LEAST_EXPLAINED * len(own)
        others = (point for point in key_points if theme not in below[point.id] and not point.side)
        said = (sentences[p.id] & sentences[theme] for p in others if p.kind == POINT or p.id in children)
        is_said = len(children) <= 1 and any(len(part) >= SAYS_IT_ALL * len(sentences[theme]) for part in said)
        if evidence.shares[theme] > WHOLE_FILE or is_vague or is_said:
            idle.add(theme)
    return idle
