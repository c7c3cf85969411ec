"""Scoring by entailment, with the specific key point as the premise and the general one as the hypothesis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.runtime.engines import Engine

TextPair = tuple[str, str]

_NEGATION = re.compile(r"\b(not(?! enough)|no|non|never|less|fewer|stop|ban|remove|rid|against)\b|n['’]t\b", re.I)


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
        return self.one_way(texts.tolist(), scores)[np.ix_(places, places)]

    def may_be_equivalent(self, texts: Sequence[str]) -> np.ndarray:
        """The models sometimes miss a negation, so a text with one is no equivalent of a text without."""
        negated = np.array([self.config.keeps_negations_apart and bool(_NEGATION.search(text)) for text in texts])
        return negated[:, None] == negated

    def one_way(self, texts: Sequence[str], scores: np.ndarray) -> np.ndarray:
        """Of two texts that can't be equivalent, only the stronger direction keeps its score."""
        return np.where(self.may_be_equivalent(texts) | (scores > scores.T), scores, 0)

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
