"""The scorers that use a matcher, which they are handed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kpa.errors import KpaError
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.matching.matcher import Matcher


@dataclass(frozen=True)
class MatchScorer:
    """KPA-Match: the match score, with the specific key point in the place of the sentence."""

    matcher: Matcher

    @property
    def threshold(self) -> float:
        return self.matcher.threshold or EVEN_ODDS

    def __call__(self, key_points: Sequence[str]) -> np.ndarray:
        return self.matcher.score(key_points, key_points)


@dataclass(frozen=True)
class CorpusScorer:
    """The inclusion scorer `name`, on the `sentences` that match each key point."""

    name: str
    matcher: Matcher
    sentences: Sequence[str]
    threshold: float = EVEN_ODDS

    def __call__(self, key_points: Sequence[str]) -> np.ndarray:
        if self.matcher.threshold is None:
            raise KpaError(f"{self.name} needs a matcher with a threshold. Use one that run_kpm.py trained.")
        scores = self.matcher.score(self.sentences, key_points).T
        return INCLUSION_SCORERS[self.name](sparse.csr_array(scores * (scores >= self.matcher.threshold)))


@dataclass(frozen=True)
class InformedScorer:
    """A text scorer that weighs the `sentences` too, as it does in a summary."""

    text: NliScorer
    matcher: Matcher
    sentences: Sequence[str]

    @property
    def threshold(self) -> float:
        return self.text.config.sentence_threshold

    def __call__(self, key_points: Sequence[str]) -> np.ndarray:
        matches = self.matcher.score(self.sentences, key_points).T
        return self.text.with_sentences(key_points, matches, np.ones((len(key_points),) * 2, bool))
