"""Trying a candidate on the judge before it is chosen.

A matcher lets "The council should provide internet" stand for every sentence on the internet, and the judge then
counts few of them. Chosen unheard, it would keep a broader wording from that ground, and be dropped as too rare.
"""

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.judges import Case, Judge

ASKED = 6  # of a candidate's matches, and more of them among the closest
HOPELESS = 0.3  # a sentence with less of a chance is left to other candidates


def chances_of_counting(
    wording: str, source: int, scores: NDArray[np.floating], corpus: Corpus, judge: Judge
) -> NDArray[np.floating]:
    """For each sentence, that the judge would count it. The matcher's `scores` are negative for no match.

    The sentence at `source`, which has the wording, is sure. A few others are asked about. Of the rest, as large a
    share is taken to count, the closest first.
    """
    is_match = scores >= 0
    chances, matches = is_match.astype(scores.dtype), np.flatnonzero(is_match)
    if ranked := [at for at in matches[np.argsort(-scores[matches], kind="stable")] if at != source]:
        ranks = np.unique((((np.arange(ASKED) + 0.5) / ASKED) ** 2 * len(ranked)).astype(int))
        asked = np.take(ranked, ranks)
        answers = judge([Case(corpus.texts[at], wording, corpus.questions[at]) for at in asked])
        chances[ranked] = np.interp(range(len(ranked)), ranks, np.sort(answers)[::-1])
        chances[asked] = answers
    return np.where(chances < HOPELESS, 0, chances)
