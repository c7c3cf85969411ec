"""The classifiers that ship with kpa, and the embeddings that they read."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kpa.coding.classifier import Classifier, Features
from kpa.coding.encoder import Encoder
from kpa.matching.names import MULTILINGUAL
from kpa.runtime.folders import shipped_folder

READ_MODELS = ("default", MULTILINGUAL)  # the matchers that have heads


def head_file(name: str, model: str | None = None) -> Path:
    """A head that reads no embeddings has no `model`."""
    return shipped_folder("model_cards") / "heads" / (f"{name}-{model}.npz" if model else f"{name}.npz")


@cache
def shipped_head(name: str, model: str | None = None) -> Classifier:
    return Classifier.read(head_file(name, model))


class Reader:
    """The heads of `model`, one of `READ_MODELS`. `encoder` gives that model, and isn't called before it is needed."""

    def __init__(self, model: str, encoder: Callable[[], Encoder]) -> None:
        self.model, self._encoder = model, encoder

    def head(self, name: str) -> Classifier:
        return shipped_head(name, self.model)

    def embed(self, texts: Sequence[str], label: str | None = None) -> NDArray[np.float32]:
        """As the heads were trained on them: with no topic taken out. `label` is a progress bar's."""
        return self._encoder().embed_whole(texts, label)

    def probabilities(
        self, name: str, texts: Sequence[str], features: Iterable[Features], label: str | None = None
    ) -> NDArray[np.float64]:
        """An array [texts, classes], by the head of that name."""
        head = self.head(name)
        return head.probabilities(self.embed(texts, label), features) if texts else np.zeros((0, len(head.classes)))
