"""A bi-encoder's arithmetic, from embeddings to scores, for matching and for training alike."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any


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
