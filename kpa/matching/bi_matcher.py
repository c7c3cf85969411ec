"""Matching with a bi-encoder: each text is embedded once, and all pairs are scored by a matrix product."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kpa.matching.matcher import Matcher
from kpa.runtime.engines import Engine

Float = TypeVar("Float", bound=np.floating)


@dataclass(frozen=True)
class ScoreCurve:
    """A trained bi-encoder's score is `sigmoid(scale * (cosine - centre))`."""

    scale: float
    centre: float


class BiMatcher(Matcher):
    """Without a `curve`, as for a plain sentence encoder, the score is the cosine, or 0 where that is negative."""

    def __init__(
        self,
        engine: Engine,
        thresholds: Mapping[str, float] | None = None,
        curve: ScoreCurve | None = None,
        use_topic: bool = False,
    ) -> None:
        super().__init__(engine, thresholds)
        self.curve = curve
        self.use_topic = use_topic

    def embed(self, texts: Sequence[str], topic: str | None = None, progress: str | None = None) -> NDArray[np.float32]:
        """Embeddings of unit length. What they share with the topic says nothing of a match, and is taken out."""
        embeddings = _unit(self.engine.run(texts, progress))
        if topic and self.use_topic:
            direction = _unit(self.engine.run([topic]))[0]
            embeddings = _unit(embeddings - (embeddings * direction).sum(axis=1, keepdims=True) * direction)
        return embeddings

    def score_embeddings(self, sentences: NDArray[Float], key_points: NDArray[Float]) -> NDArray[Float]:
        cosines = sentences @ key_points.T
        if self.curve is None:
            return np.clip(cosines, 0, 1)
        return 1 / (1 + np.exp(self.curve.scale * (self.curve.centre - cosines)))

    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]:
        embeddings = self.embed(sentences + key_points, topic).astype(np.float64)
        return self.score_embeddings(embeddings[: len(sentences)], embeddings[len(sentences) :])


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
