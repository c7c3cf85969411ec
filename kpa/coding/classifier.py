"""A frozen softmax regression over a text's embedding and its named features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from kpa.errors import KpaError

Features = Mapping[str, float]

_SEPARATOR = "\0"  # between the features' names in a file


@dataclass(frozen=True, eq=False)
class Classifier:
    """Each array's last axis is the `classes`. `encoder` is the fingerprint of the model that it was fitted on."""

    classes: tuple[str, ...]
    names: tuple[str, ...]
    embedding_weights: NDArray[np.float16]
    feature_weights: NDArray[np.float16]  # a row for each of the `names`
    bias: NDArray[np.float16]
    encoder: str = ""

    @classmethod
    def read(cls, file: Path) -> "Classifier":
        try:
            with np.load(file) as stored:
                names = stored["names"].tobytes().decode().split(_SEPARATOR)[:-1]
                arrays = stored["embedding_weights"], stored["feature_weights"], stored["bias"]
                return cls(tuple(stored["classes"].tolist()), tuple(names), *arrays, str(stored["encoder"]))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise KpaError(f"Could not read the head {file} ({error}). Install kpa again.") from error

    def write(self, file: Path) -> None:
        with file.open("wb") as stream:
            np.savez_compressed(
                stream,
                classes=self.classes,
                names=np.frombuffer("".join(name + _SEPARATOR for name in self.names).encode(), np.uint8),
                embedding_weights=self.embedding_weights,
                feature_weights=self.feature_weights,
                bias=self.bias,
                encoder=self.encoder,
            )

    def probabilities(self, embeddings: NDArray[np.floating], features: Iterable[Features]) -> NDArray[np.float64]:
        """An array [texts, classes]. Features of unknown names are ignored."""
        # Not BLAS, which rounds a row differently according to the rows around it.
        logits = np.einsum("td,cd->tc", embeddings, self.embedding_weights.T.astype(np.float32, order="C"))
        named = feature_matrix(features, self._columns) @ self.feature_weights.astype(np.float64)
        return softmax(named + logits + self.bias, axis=1)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}


def feature_matrix(features: Iterable[Features], columns: Mapping[str, int]) -> csr_array:
    """A row for each text, without the features that have no column."""
    places: list[int] = []
    values: list[float] = []
    ends, unknown = [0], len(columns)
    for own in features:
        places += map(columns.get, own, repeat(unknown))
        values += own.values()
        ends.append(len(places))
    arrays = np.array(values, np.float64), np.array(places, np.int32), np.array(ends, np.int32)
    return csr_array(arrays, shape=(len(ends) - 1, unknown + 1))[:, :unknown]
