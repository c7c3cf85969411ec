"""`Matcher`: the one way in which both the scripts and `kpa summarize` score sentences against key points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kpa.errors import KpaError
from kpa.matching.curve import ScoreCurve, unit, without_direction
from kpa.matching.loading import Pair, RunningModel, load_model
from kpa.matching.names import CROSS_ENCODER
from kpa.matching.texts import checked_pairs, checked_texts
from kpa.matching.topic import cross_input
from kpa.runtime.engines import INPUTS_AT_A_TIME

SURE = 1e-9  # how near 0 and 1 a score may come where its log-odds are taken


class Matcher(ABC):
    """Scores how well sentences match key points. A score depends only on its pair, topic and stance."""

    def __init__(self, model: RunningModel) -> None:
        self.engine = model.engine
        self.thresholds: dict[str, float] = dict(model.config.get("thresholds") or {})
        self.languages: tuple[str, ...] = tuple(model.config.get("languages") or ())

    @staticmethod
    def from_pretrained(
        name: str | Path | None = None, *, revision: str | None = None, precision: str = "auto"
    ) -> "Matcher":
        """Load `default`, `accurate`, `best` or `multilingual`, or any matcher or sentence encoder by folder or Hub id.

        `precision` is fp32, bf16 or int8. `auto` is int8 for a shipped model on a processor;
        otherwise it is bf16 where that is native, and fp32 elsewhere.
        """
        return matcher_of(load_model(name or "default", revision, precision))

    @property
    def threshold(self) -> float | None:
        """The least score of a match, as calibrated in training. None for a plain sentence encoder."""
        return self.thresholds.get("normal")

    def score(
        self, sentences: Iterable[str], key_points: Iterable[str], topic: str | None = None, stance: int | None = None
    ) -> NDArray[np.float64]:
        """An array [sentences, key points] in [0, 1]. `stance` is 1 for the topic, or -1 against it."""
        sentences, key_points = checked_texts(sentences, "sentences"), checked_texts(key_points, "key_points")
        topic, stance = _checked_topic(topic), _checked_stance(stance)
        if not sentences or not key_points:
            return np.zeros((len(sentences), len(key_points)))
        return self._score(sentences, key_points, topic, stance)

    def score_pairs(
        self, pairs: Iterable[Pair], topic: str | None = None, stance: int | None = None
    ) -> NDArray[np.float64]:
        """The score of each (sentence, key point), as `score` would give it."""
        checked = checked_pairs(pairs)
        topic, stance = _checked_topic(topic), _checked_stance(stance)
        return self._score_pairs(checked, topic, stance) if checked else np.zeros(0)

    @abstractmethod
    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]: ...

    @abstractmethod
    def _score_pairs(self, pairs: list[Pair], topic: str | None, stance: int | None) -> NDArray[np.float64]: ...


class BiMatcher(Matcher):
    """Embeds each text once. Without a `curve`, as for a plain sentence encoder, the score is the cosine, from 0 up."""

    def __init__(self, model: RunningModel) -> None:
        super().__init__(model)
        self.curve = ScoreCurve.of(model.config) if model.config else None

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

    def _score_pairs(self, pairs: list[Pair], topic: str | None, stance: int | None) -> NDArray[np.float64]:
        embeddings = self.embed([text for pair in pairs for text in pair], topic).astype(np.float64)
        return self.score_cosines((embeddings[::2] * embeddings[1::2]).sum(axis=1), topic)


class CrossMatcher(Matcher):
    """Reads every pair."""

    def __init__(self, model: RunningModel) -> None:
        super().__init__(model)
        self._use_topic, self._fused_logits = model.config["use_topic"], model.fused_logits
        self._key_point_first = model.config.get("key_point_first", False)

    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]:
        distinct, places = np.unique(np.array(sentences, object), return_inverse=True)
        step = max(1, INPUTS_AT_A_TIME // len(key_points))
        parts = [
            self._score_pairs(list(product(distinct[at : at + step], key_points)), topic, stance)
            for at in range(0, len(distinct), step)
        ]
        return np.concatenate(parts).reshape(len(distinct), len(key_points))[places]

    def _score_pairs(self, pairs: list[Pair], topic: str | None, stance: int | None) -> NDArray[np.float64]:
        topic = topic if self._use_topic else None
        inputs = [cross_input(*pair, topic, stance, key_point_first=self._key_point_first) for pair in pairs]
        logits = self.engine.run(inputs).astype(np.float64)
        if self._fused_logits:
            logits += self._fused_logits(pairs)
        return expit(logits[:, 1] - logits[:, 0])


class JoinedMatcher(CrossMatcher):
    """A weighted mean of two matchers' log-odds. A cross-encoder and a bi-encoder seldom make the same mistake."""

    def __init__(self, model: RunningModel, bi_encoder: RunningModel) -> None:
        super().__init__(model)
        self._second, self._weight = BiMatcher(bi_encoder), model.config["cross_weight"]

    def _score_pairs(self, pairs: list[Pair], topic: str | None, stance: int | None) -> NDArray[np.float64]:
        second = self._second.score_pairs(pairs, topic, stance)
        return joined(super()._score_pairs(pairs, topic, stance), second, self._weight)


def joined(first: NDArray[np.float64], second: NDArray[np.float64], weight: float) -> NDArray[np.float64]:
    """The mean of two matchers' scores by their log-odds, in which the `first` has that `weight`."""
    log_odds = logit(np.clip([first, second], SURE, 1 - SURE))
    return expit(weight * log_odds[0] + (1 - weight) * log_odds[1])


def matcher_of(model: RunningModel) -> Matcher:
    if model.bi_encoder:
        return JoinedMatcher(model, model.bi_encoder)
    return CrossMatcher(model) if model.config.get("model_type") == CROSS_ENCODER else BiMatcher(model)


def _checked_topic(topic: str | None) -> str | None:
    """A blank one is none."""
    if not isinstance(topic, str | None):
        raise KpaError(f"The topic is {topic!r}, and must be one string or None. Make one call for each topic.")
    return topic if topic and topic.strip() else None


def _checked_stance(stance: int | None) -> int | None:
    if not isinstance(stance, Real | None) or stance not in (None, 1, -1):
        raise KpaError(
            f"The stance is {stance!r}, and must be 1 (for the topic), -1 (against) or None. "
            "Make one call for each stance."
        )
    return stance
