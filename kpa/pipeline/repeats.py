"""Which counted key points say the same, so that a reader would want them as one."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from kpa.frame.records import THEME, KeyPoint
from kpa.hierarchy.relations import CountedPair
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.evidence import WHOLE_FILE, Evidence

LEAST_DICE = 0.1  # no pair that shares fewer sentences was labelled
# In reviews and debates people put one view in many ways, so this chance is enough. Elsewhere it costs recovery.
READILY = 1 / 3
SAME_GROUND = 0.7  # two themes are one, whatever their names, if each has over this share of the other's sentences


def repeats(
    key_points: Sequence[KeyPoint], evidence: Evidence, scorer: NliScorer | None, *, has_topic: bool = False
) -> dict[int, int]:
    """For each extracted one that repeats an earlier one that stays, the id of the likeliest such.

    Opposite wishes can share their sentences, so points are merged only if a `scorer` reads them.
    """
    points = [p for p in key_points if p.source_row is not None and evidence.shares[p.id] <= WHOLE_FILE]
    pairs = {
        (first.id, second.id): CountedPair(first.text, second.text, first.kind == THEME, dice)
        for first, second in combinations(points, 2)
        if (first.kind, first.side) == (second.kind, second.side)
        if (dice := evidence.dice(first.id, second.id)) > LEAST_DICE
    }
    chances = dict(zip(pairs, scorer.repeat_chances(list(pairs.values())), strict=True)) if scorer else {}
    mutual = np.minimum(evidence.inclusion, evidence.inclusion.T)
    chances |= {ids: 1.0 for ids, pair in pairs.items() if pair.are_themes and mutual[ids] > SAME_GROUND}
    found: dict[int, int] = {}
    for first, second in sorted(chances, key=lambda ids: (ids[1], -chances[ids])):
        least = READILY if has_topic or key_points[first].side else EVEN_ODDS
        if chances[first, second] > least and first not in found:
            found.setdefault(second, first)
    return found
