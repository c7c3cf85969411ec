"""From scores to matches: the four policies of Bar-Haim et al. (2020).

Each takes scores [sentences, key points], a threshold and a lower one, and returns which pairs match.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]
Matches = NDArray[np.bool_]


def _ranks(scores: Scores) -> NDArray[np.intp]:
    return np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)


def _dual_threshold(scores: Scores, high: float, low: float) -> Matches:
    ranks = _ranks(scores)
    best_passes = (scores >= high).any(axis=1, keepdims=True)
    return best_passes & ((ranks == 0) | ((ranks == 1) & (scores >= low)))


POLICIES: dict[str, Callable[[Scores, float, float], Matches]] = {
    "threshold": lambda scores, high, low: scores >= high,
    "best_match": lambda scores, high, low: _ranks(scores) == 0,
    "best_match_threshold": lambda scores, high, low: (_ranks(scores) == 0) & (scores >= high),
    "dual_threshold": _dual_threshold,
}
