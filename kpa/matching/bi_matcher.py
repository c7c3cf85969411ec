"""Matching with a bi-encoder: each text is embedded once, and all pairs are scored by a matrix product."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kpa.matching.matcher import Matcher
from kpa.runtime.engines import Engine


@dataclass(frozen=True)
class ScoreCurve:
    """The part of a `BiEncoderConfig` that turns cosines into scores. It works on arrays and on tensors."""

    scale: float
    centre: float
    topic_centre: float
    open_bias: float
    use_topic: bool

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "ScoreCurve":
        return cls(**{field.name: config[field.name] for field in fields(cls)})

    def logits(self, cosines: Any, topic: str | None) -> Any:
        centre = self.topic_centre if topic and self.use_topic else self.centre
        return self.scale * (cosines - centre) + (0 if topic else self.open_bias)

    def in_training(self) -> "ScoreCurve":
        """The curve for data in which matches are as common as in the training set."""
        return replace(self, open_bias=0)


def unit(vectors: Any) -> Any:
    return vectors / ((vectors * vectors).sum(-1)[..., None] + 1e-12) ** 0.5


def without_direction(embeddings: Any, direction: Any) -> Any:
    """What every text shares with the topic says nothing about a match. For arrays or tensors of unit length."""
    return unit(embeddings - (embeddings * direction).sum(-1)[..., None] * direction)


class BiMatcher(Matcher):
    """Without a `curve`, as for a plain sentence encoder, the score is the cosine, or 0 where that is negative."""

    def __init__(
        self,
        engine: Engine,
        thresholds: Mapping[str, float] | None = None,
        curve: ScoreCurve | None = None,
    ) -> None:
        super().__init__(engine, thresholds)
        self.curve = curve

    @classmethod
    def trained(cls, engine: Engine, config: Mapping[str, Any]) -> "BiMatcher":
        return cls(engine, config["thresholds"], ScoreCurve.of(config))

    def embed(self, texts: Sequence[str], topic: str | None = None, progress: str | None = None) -> NDArray[np.float32]:
        embeddings = unit(self.engine.run(texts, progress))
        if topic and self.curve and self.curve.use_topic:
            return without_direction(embeddings, unit(self.engine.run([topic])))
        return embeddings

    def score_cosines(self, cosines: NDArray[np.floating], topic: str | None = None) -> NDArray[Any]:
        """The scores of products of embeddings, which `embed` made with the same `topic`."""
        if self.curve is None:
            return np.clip(cosines, 0, 1)
        return expit(self.curve.logits(cosines, topic))

    def cosine_at(self, score: float, topic: str | None = None) -> float:
        """The inverse of `score_cosines`."""
        if self.curve is None:
            return score
        return float((logit(score) - self.curve.logits(0.0, topic)) / self.curve.scale)

    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]:
        embeddings = self.embed(sentences + key_points, topic).astype(np.float64)
        return self.score_cosines(embeddings[: len(sentences)] @ embeddings[len(sentences) :].T, topic)
