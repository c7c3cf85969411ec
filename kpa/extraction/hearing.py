"""Asking a judge which of a candidate's nearest sentences make its point.

In a small file few people put a point alike, so the matcher alone sees no group where a judge would count one.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.heads import Head
from kpa.coding.judges import Case, Judge

NEAREST = 16
LEAST_CHANCE = 0.2  # under even odds, since a sentence that no rival claims is lifted when it is counted


def heard(
    wordings: Mapping[int, str], closeness: NDArray[np.floating], corpus: Corpus, judge: Judge
) -> NDArray[np.floating]:
    """Scores like those of `closeness`, [candidates, sentences]. Only the places in `wordings` match any sentence."""
    nearest = {place: np.argsort(-closeness[place], kind="stable")[:NEAREST].tolist() for place in wordings}
    pairs = [(place, at) for place, own in nearest.items() for at in own]
    chances = judge([Case(corpus.texts[at], Head(wordings[place]), corpus.questions[at]) for place, at in pairs])
    scores = np.full_like(closeness, -1)
    scores[*np.transpose(pairs)] = (chances - LEAST_CHANCE) / (1 - LEAST_CHANCE)
    return scores
