"""Finding the opposites of chosen wishes. A matcher takes a wish and its opposite for one point, so it chooses one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kpa.coding.judges import Case, Judge
from kpa.extraction.wording import Candidate
from kpa.hierarchy.scorers.nli import NliScorer

MOST_READ = 8  # of the candidates that match a chosen one
REFUSED = 0.1  # a judge's answer below this is a plain no

Pair = tuple[Candidate, Candidate]


@dataclass(frozen=True)
class Opposer:
    scorer: NliScorer
    judge: Judge

    def __call__(
        self, chosen: Sequence[Candidate], others: Sequence[Candidate], closeness: NDArray[np.floating]
    ) -> list[Candidate]:
        """For each `chosen` one that has any, the best worded of the `others` that match it but wish the opposite.

        `closeness` is [others, chosen], and negative for no match. A lone opposite among many matches is passed over,
        since its count would be mostly bare mentions of the subject.
        """
        nearest = np.where(closeness.max(axis=1) >= 0, closeness.argmax(axis=1), -1)
        read = {
            point: sorted(compress(others, nearest == place), key=lambda one: -one.quality)[:MOST_READ]
            for place, point in enumerate(chosen)
        }
        opposed = self._opposed([(other, point) for point, own in read.items() for other in own])
        found = {point: [other for other in own if (other, point) in opposed] for point, own in read.items()}
        return [own[0] for point, own in found.items() if len(own) > len(read[point]) // MOST_READ]

    def _opposed(self, pairs: Sequence[Pair]) -> set[Pair]:
        """To the scorer, "The traffic is terrible" contradicts "Improve traffic". The judge knows better."""
        pairs = list(compress(pairs, self.scorer.contradict([(other.text, point.text) for other, point in pairs])))
        cases = [Case(first.text, second.text, "") for pair in pairs for first, second in (pair, pair[::-1])]
        return set(compress(pairs, self.judge(cases).reshape(-1, 2).max(axis=1) < REFUSED))
