"""Scoring by entailment, with the specific key point as the premise and the general one as the hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from kpa.hierarchy.relations import (
    BOTH,
    COUNTS,
    EQUIVALENT,
    SENTENCES,
    TEXTS,
    UNDER,
    CountedList,
    CountedPair,
    both_ways,
    count_features,
    list_features,
    sentence_features,
    shared_stems,
    support,
    wording_features,
)
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.matching.curve import unit
from kpa.runtime.engines import Engine

WORTH_READING = 0.05  # the NLI model is slow, so it passes over a pair to which the sentences give less of a chance
CLOSEST = 5  # the possible parents that it reads for a counted key point


@dataclass(frozen=True)
class NliScorer:
    """`entailment` gives a pair's log-odds, and `similarity` a text's embedding."""

    config: ScorerConfig
    entailment: Engine
    similarity: Engine | None = None
    progress: str | None = None
    _known: dict[tuple[str, str], np.ndarray] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def threshold(self) -> float:
        return self.config.threshold

    @property
    def weighs_sentences(self) -> bool:
        return BOTH in self.config.relations

    @property
    def knows_parents(self) -> bool:
        return UNDER in self.config.relations.get(COUNTS, {})

    def __call__(self, key_points: Sequence[str]) -> np.ndarray:
        distinct, places = np.unique(np.array(key_points, dtype=object), return_inverse=True)
        texts, config = distinct.tolist(), self.config
        read, scores = self.candidates(texts), np.eye(len(texts))
        if read.any() and config.relations:
            scores[read] = support(both_ways(self.text_features(texts, read), read), config.relations[TEXTS])
        elif read.any():
            entailment, _, cosine = self._readings(texts, read)[read].T
            scores[read] = expit(
                config.entailment_weight * entailment + config.similarity_weight * cosine + config.bias
            )
        return scores[np.ix_(places, places)]

    def with_sentences(self, texts: Sequence[str], matches: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The scores of the `wanted` pairs, given a matcher's scores [key points, sentences] too."""
        evidence, scores = sentence_features(matches), np.zeros(wanted.shape)
        others = wanted & ~np.eye(len(texts), dtype=bool)
        scores[others] = support(both_ways(unread_features(texts, evidence), others), self.config.relations[SENTENCES])
        read = worth_reading(scores)
        if read.any():
            features = np.dstack([self.text_features(texts, read), evidence])
            scores[read] = support(both_ways(features, read), self.config.relations[BOTH])
        return np.where(wanted, scores, 0)

    def parent_chances(self, counted: CountedList) -> np.ndarray:
        """At `[i, j]`, that a reader would accept `i` under `j`. It is 0 for a pair that is not read."""
        *weights, bias = self.config.relations[COUNTS][UNDER]
        (read, features), chances = self.parent_features(counted), np.zeros(counted.allowed.shape)
        chances[read] = expit(features @ weights + bias)
        return chances

    def parent_features(self, counted: CountedList) -> tuple[np.ndarray, np.ndarray]:
        """Which pairs are read, and a row for each. Entailment and cosine also count against those of other parents."""
        cosines = self._cosines(counted.texts)
        ranks = np.where(counted.allowed, -cosines - counted.inclusion, np.inf).argsort(kind="stable").argsort()
        read = counted.allowed & (ranks < CLOSEST) if self.similarity else counted.allowed
        entailment = self._log_odds_where(counted.texts, read)[..., 0]
        may_repeat = read & (entailment > -1)  # only such a pair is worth reading the other way round
        reverse = may_repeat * expit(self._log_odds_where(counted.texts, may_repeat.T)[..., 0].T)
        behind = [own - np.where(read, own, -np.inf).max(axis=1, keepdims=True) for own in (entailment, cosines)]
        return read, np.dstack([entailment, reverse, *behind, count_features(counted, cosines)])[read]

    def repeat_chances(self, pairs: Sequence[CountedPair]) -> np.ndarray:
        """That the two of each pair say the same. It is 0 from a scorer that was not fitted to tell."""
        if not (pairs and COUNTS in self.config.relations):
            return np.zeros(len(pairs))
        *weights, bias = self.config.relations[COUNTS][EQUIVALENT]
        return expit(self.repeat_features(pairs)[:, : len(weights)] @ weights + bias)  # an older one knows fewer

    def repeat_features(self, pairs: Sequence[CountedPair]) -> np.ndarray:
        """The weaker direction of entailment is apart from the stronger, which holds for a narrower point too."""
        firsts, seconds, are_themes, dice = zip(*pairs, strict=True)
        log_odds = self.log_odds(list(zip(firsts + seconds, seconds + firsts, strict=True)))
        weaker, stronger = np.sort(log_odds[:, 0].reshape(2, -1), axis=0)
        return np.column_stack([weaker, dice, are_themes, stronger, list(map(shared_stems, firsts, seconds))])

    def contradict(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether each text of a pair contradicts the other. Never, by a network without that label."""

        def contradicting(read: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
            return [pair for pair, row in zip(read, self.log_odds(read), strict=True) if any(row[1:] > 0)]

        mutual = set(contradicting([(second, first) for first, second in contradicting(pairs)]))
        return [(second, first) in mutual for first, second in pairs]

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """A row for each of one or more pairs: entailment, then any contradiction. No pair is read twice."""
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            self._known.update(zip(new, self.entailment.run(new, self.progress), strict=True))
        return np.array([self._known[pair] for pair in pairs])

    def candidates(self, texts: Sequence[str]) -> np.ndarray:
        """True for the pairs of distinct texts that are worth the NLI model's time."""
        others = ~np.eye(len(texts), dtype=bool)
        if self.similarity is None or len(texts) <= self.config.neighbours + 1:
            return others
        cosines = np.where(others, self._cosines(texts), -np.inf)
        near = cosines >= np.sort(cosines, axis=1)[:, [-self.config.neighbours]]
        return near | near.T if self.config.relations else near

    def text_features(self, texts: Sequence[str], read: np.ndarray) -> np.ndarray:
        readings = self._readings(texts, read)
        return np.dstack([readings, wording_features(texts), list_features(read * expit(readings[..., 0]))])

    def _readings(self, texts: Sequence[str], read: np.ndarray) -> np.ndarray:
        """The log-odds of entailment and of contradiction where a pair is `read`, and the cosine. What lacks is 0."""
        return np.dstack([self._log_odds_where(texts, read), self._cosines(texts)])

    def _log_odds_where(self, texts: Sequence[str], read: np.ndarray) -> np.ndarray:
        readings = np.zeros((*read.shape, 2))
        if read.any():
            log_odds = self.log_odds([(texts[i], texts[j]) for i, j in np.argwhere(read)])
            readings[read, : log_odds.shape[1]] = log_odds
        return readings

    def _cosines(self, texts: Sequence[str]) -> np.ndarray:
        embeddings = unit(self.similarity.run(texts)) if self.similarity else np.zeros((len(texts), 1))
        return embeddings @ embeddings.T


def unread_features(texts: Sequence[str], evidence: np.ndarray) -> np.ndarray:
    return np.dstack([wording_features(texts), evidence])


def worth_reading(scores: np.ndarray) -> np.ndarray:
    return np.maximum(scores, scores.T) >= WORTH_READING
