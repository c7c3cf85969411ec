"""Telling two kinds of text apart by a ridge regression on the matcher's own embeddings.

A probe is fitted to model-written examples on each run, so it needs no second encoder and suits any matcher.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Embed = Callable[[list[str]], NDArray[np.float32]]

RIDGE = 1.0


@dataclass(frozen=True)
class Probe:
    direction: NDArray[np.float32]
    offset: float

    @classmethod
    def fit(cls, embed: Embed, high: Sequence[str], low: Sequence[str]) -> "Probe":
        """A probe that gives about 1 for a text like those of `high`, and -1 for one like those of `low`."""
        examples = embed([*high, *low]).astype(np.float64)
        centre = examples.mean(axis=0)
        examples -= centre
        labels = np.repeat([1.0, -1.0], [len(high), len(low)])
        direction = np.linalg.solve(examples.T @ examples + RIDGE * np.eye(len(centre)), examples.T @ labels)
        return cls(direction.astype(np.float32), float(centre @ direction - labels.mean()))

    def __call__(self, embeddings: NDArray[np.floating]) -> NDArray[np.floating]:
        return embeddings @ self.direction - self.offset
