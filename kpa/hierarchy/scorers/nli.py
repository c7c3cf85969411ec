"""Scoring by entailment, with the specific key point as the premise and the general one as the hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.runtime.engines import Engine

TextPair = tuple[str, str]


@dataclass(frozen=True)
class NliScorer:
    """`entailment` gives a pair's log-odds, and `similarity` a text's embedding of unit length."""

    config: ScorerConfig
    entailment: Engine
    similarity: Engine | None = None
    progress: str | None = None

    @property
    def threshold(self) -> float:
        return self.config.threshold

    def __call__(self, key_points: Sequence[str]) -> np.ndarray:
        texts, places = np.unique(np.array(key_points, dtype=object), return_inverse=True)
        read = self.candidates(texts.tolist())
        scores = np.eye(len(texts))
        scores[read] = self.score_pairs([(texts[i], texts[j]) for i, j in np.argwhere(read)])
        return scores[np.ix_(places, places)]

    def candidates(self, texts: Sequence[str]) -> np.ndarray:
        """True for the pairs of distinct texts that are worth the NLI model's time."""
        others = ~np.eye(len(texts), dtype=bool)
        if self.similarity is None or len(texts) <= self.config.neighbours + 1:
            return others
        embeddings = self.similarity.run(texts)
        cosines = np.where(others, embeddings @ embeddings.T, -np.inf)
        return cosines >= np.sort(cosines, axis=1)[:, [-self.config.neighbours]]

    def features(self, pairs: Sequence[TextPair]) -> np.ndarray:
        """A row for each pair: its log-odds of entailment, and its cosine (0 without a similarity model)."""
        features = np.zeros((len(pairs), 2))
        features[:, 0] = self.entailment.run(pairs, self.progress).ravel()
        if self.similarity is not None:
            embeddings = self.similarity.run([text for pair in pairs for text in pair])
            features[:, 1] = (embeddings[::2] * embeddings[1::2]).sum(axis=1)
        return features

    def score_pairs(self, pairs: Sequence[TextPair]) -> np.ndarray:
        """How far the first text of each pair supports the second."""
        weights = [self.config.entailment_weight, self.config.similarity_weight]
        return expit(self.features(pairs) @ weights + self.config.bias)
