"""Choosing key points among candidates: greedy maximum coverage that rewards closer matches too.

Every sentence is worth something once a key point matches it, and more the closer its best key point is.
So the first choices are general and cover much, and later ones are specific and claim parts of the same ground.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

NO_SIDE = -1
MATCH_WORTH = 0.1  # of a bare match; a sentence identical to its key point adds 1


@dataclass(frozen=True)
class Granularity:
    """A candidate whose sentences overlap a chosen key point's by more than `same` only repeats it.

    It must also be the closest key point for the share `own` of its sentences. One that isn't ("Enforce the traffic
    laws") mostly matches sentences that make a more general point ("Fix the traffic"), and would be overcounted.
    """

    same: float
    own: float
    most: int  # key points, unless the user names a number


GRANULARITIES = {
    "coarse": Granularity(0.25, 0.6, 20),
    "normal": Granularity(0.48, 0.45, 60),
    "fine": Granularity(0.7, 0.2, 120),
}


@dataclass(frozen=True)
class Points:
    """Texts as the matcher sees them. Two can match only where their `sides` are equal, or one is `NO_SIDE`."""

    embeddings: Floats
    sides: NDArray[np.intp]

    def __getitem__(self, places: list[int] | slice) -> "Points":
        return Points(self.embeddings[places], self.sides[places])

    def may_match(self, others: "Points") -> NDArray[np.bool_]:
        mine = self.sides[:, None]
        return (mine == others.sides) | (mine == NO_SIDE) | (others.sides == NO_SIDE)


@dataclass(frozen=True)
class Coverage:
    """Sentences to cover. `weights` damp duplicates; `counts` are the comments that each stands for."""

    sentences: Points
    weights: Floats
    counts: Floats
    least_cosine: float

    def worth(self, key_points: Points) -> Floats:
        """What each sentence is worth with each key point: [key points, sentences]."""
        cosines = key_points.embeddings @ self.sentences.embeddings.T
        closeness = (cosines - self.least_cosine) / max(1 - self.least_cosine, 1e-6)
        return np.where(key_points.may_match(self.sentences) & (closeness >= 0), MATCH_WORTH + closeness, 0)


def choose(
    worth: Floats, quality: Floats, seeds_worth: Floats, coverage: Coverage, granularity: Granularity, min_count: int
) -> Iterator[int]:
    """Yield places of candidates, the one that adds most first, while any would be best for `min_count` comments.

    `worth` is `coverage.worth` of the candidates, and `seeds_worth` that of the key points already there.
    """
    best, taken = seeds_worth.max(axis=0, initial=0), list(seeds_worth > 0)
    # Gains only fall, so a stale gain is an upper bound and most candidates are never looked at again.
    queue = [(-gain, place) for place, gain in enumerate((worth @ coverage.weights * quality).tolist()) if gain]
    heapq.heapify(queue)
    while queue:
        _, place = heapq.heappop(queue)
        matched, closest = worth[place] > 0, worth[place] > best
        if coverage.counts[closest].sum() < min_count or closest.sum() < granularity.own * matched.sum():
            continue
        gain = float(np.maximum(worth[place] - best, 0) @ coverage.weights * quality[place])
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, place))
        elif all(_overlap(matched, other) <= granularity.same for other in taken):
            yield place
            best = np.maximum(best, worth[place])
            taken.append(matched)


def _overlap(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """Dice's coefficient."""
    return float(2 * np.count_nonzero(first & second) / (np.count_nonzero(first) + np.count_nonzero(second)))
