"""Finding the opposites of chosen wishes. A matcher takes a wish and its opposite for one point, so it chooses one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kpa.coding.heads import Head
from kpa.coding.judges import Case, Judge
from kpa.extraction.wording import Candidate
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scores import EVEN_ODDS

MOST_READ = 8  # of the candidates that match a chosen one
REFUSED = 0.1  # the verifier's answer below this is a plain no

Pair = tuple[Candidate, Candidate]
Closeness = Callable[[Sequence[Candidate], Sequence[Candidate]], NDArray[np.floating]]  # negative for no match


@dataclass(frozen=True)
class Opposer:
    scorer: NliScorer
    verifier: Judge

    def __call__(
        self, chosen: Sequence[Candidate], others: Sequence[Candidate], closeness: Closeness
    ) -> dict[Candidate, Candidate]:
        """For each `chosen` one that has any, the best worded of the `others` that match it but wish the opposite.

        A lone opposite among many matches is passed over, since its count would be mostly bare mentions of the
        subject. So is one that makes a point that is there already.
        """
        scores = closeness(others, chosen)
        nearest = np.where(scores.max(axis=1) >= 0, scores.argmax(axis=1), -1)
        read = {
            point: sorted(compress(others, nearest == place), key=lambda one: -one.quality)[:MOST_READ]
            for place, point in enumerate(chosen)
        }
        opposed = self._opposed([(other, point) for point, own in read.items() for other in own])
        found: dict[Candidate, Candidate] = {}
        for point, own in read.items():
            against = [other for other in own if (other, point) in opposed]
            if len(against) > len(own) // MOST_READ:
                there = [*chosen, *found.values()]
                close = compress(there, closeness(against[:1], there)[0] >= 0)
                if all(self._answers([(against[0], one) for one in close]) < EVEN_ODDS):
                    found[point] = against[0]
        return found

    def _opposed(self, pairs: Sequence[Pair]) -> set[Pair]:
        """To the scorer, "The traffic is terrible" contradicts "Improve traffic". The verifier knows better."""
        pairs = list(compress(pairs, self.scorer.contradict([(other.text, point.text) for other, point in pairs])))
        answers = np.maximum(self._answers(pairs), self._answers([(point, other) for other, point in pairs]))
        return set(compress(pairs, answers < REFUSED))

    def _answers(self, pairs: Sequence[Pair]) -> NDArray[np.floating]:
        """For each pair, whether the first makes the second point."""
        return self.verifier([Case(first.text, Head(second.text), "") for first, second in pairs])
