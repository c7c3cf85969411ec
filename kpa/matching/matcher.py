"""`Matcher`: the one way in which both the scripts and `kpa summarize` score sentences against key points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError
from kpa.runtime.engines import Engine


class Matcher(ABC):
    """Scores how well sentences match key points. A score depends only on its pair, topic and stance."""

    def __init__(self, engine: Engine, thresholds: Mapping[str, float] | None) -> None:
        self.engine = engine
        self.thresholds = dict(thresholds or {})

    @staticmethod
    def from_pretrained(
        name: str | Path | None = None, *, revision: str | None = None, precision: str = "auto"
    ) -> "Matcher":
        """Load `default`, `accurate`, `multilingual`, or the folder or Hub id of ours or a sentence-transformers model.

        `precision` is fp32, bf16 or int8. `auto` is int8 for a shipped model on a processor;
        otherwise it is bf16 where that is native, and fp32 elsewhere.
        """
        from kpa.matching.loading import load_matcher

        return load_matcher(name or "default", revision, precision)

    @property
    def threshold(self) -> float | None:
        """The least score of a match, as calibrated in training. None for a plain sentence encoder."""
        return self.thresholds.get("normal")

    def score(
        self,
        sentences: Iterable[str],
        key_points: Iterable[str],
        topic: str | None = None,
        stance: int | None = None,
    ) -> NDArray[np.float64]:
        """An array [sentences, key points] in [0, 1]. `stance` is 1 for the topic, or -1 against it."""
        sentences, key_points = _texts(sentences, "sentences"), _texts(key_points, "key_points")
        if stance not in (None, 1, -1):
            raise KpaError(f"The stance is {stance!r}, and must be 1 (for the topic), -1 (against) or None.")
        if not sentences or not key_points:
            return np.zeros((len(sentences), len(key_points)))
        return self._score(sentences, key_points, topic, stance)

    @abstractmethod
    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]: ...


def _texts(texts: Iterable[str], name: str) -> list[str]:
    if isinstance(texts, str):
        raise KpaError(f"{name} must be a list of strings, not one string. Write [text].")
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise KpaError(f"{name}[{index}] is {text!r}, not a string. Remove it or convert it.")
    return texts
