"""Embeddings kept by their text, so that a recount encodes nothing again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

_STORED, _BESIDE = ("model", "keys", "vectors"), "beside_"


@dataclass(frozen=True, eq=False)
class Embeddings:
    """`vectors[i]` is what `model` gave for the text whose hash is `keys[i]`. The keys are sorted.

    `beside` are those of a second model, which are stored with them.
    """

    model: str
    keys: NDArray[np.uint64]
    vectors: NDArray[np.float16]
    beside: "Embeddings | None" = None

    @classmethod
    def empty(cls, model: str) -> "Embeddings":
        return cls(model, np.zeros(0, np.uint64), np.zeros((0, 0), np.float16))

    @classmethod
    def read(cls, file: Path) -> "Embeddings | None":
        """None where the file is absent or damaged, since all of it can be made again."""
        try:
            with np.load(file) as arrays:
                found = cls._stored(arrays, "")
                return replace(found, beside=cls._stored(arrays, _BESIDE)) if _BESIDE + "model" in arrays else found
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile):
            return None

    @classmethod
    def _stored(cls, arrays: Mapping[str, NDArray], prefix: str) -> "Embeddings":
        model, keys, vectors = (arrays[prefix + name] for name in _STORED)
        if vectors.ndim != 2 or keys.shape != vectors.shape[:1]:
            raise ValueError("The keys don't fit the vectors.")
        return cls(str(model), keys, vectors)

    def write(self, file: Path) -> None:
        parts = {"": self, _BESIDE: self.beside}
        arrays = {prefix + name: getattr(part, name) for prefix, part in parts.items() if part for name in _STORED}
        with file.open("wb") as stream:
            np.savez(stream, **arrays)

    def by(self, model: str) -> "Embeddings":
        """Those that `model` gave, which may be none."""
        found = (replace(part, beside=None) for part in (self, self.beside) if part and part.model == model)
        return next(found, Embeddings.empty(model))

    def including(self, texts: Sequence[str], encode: Callable[[list[str]], NDArray]) -> "Embeddings":
        """These embeddings, and those that `encode` gives for the texts that they lack."""
        keys, firsts = np.unique(_keys(texts), return_index=True)
        places = np.searchsorted(self.keys, keys)
        new = places == np.searchsorted(self.keys, keys, side="right")
        if not new.any():
            return self
        vectors = encode([texts[place] for place in firsts[new]]).astype(np.float16)
        places, old = places[new], self.vectors.reshape(-1, vectors.shape[1])
        return Embeddings(self.model, np.insert(self.keys, places, keys[new]), np.insert(old, places, vectors, axis=0))

    def only(self, texts: Sequence[str]) -> "Embeddings":
        kept = np.isin(self.keys, _keys(texts))
        return Embeddings(self.model, self.keys[kept], self.vectors[kept])

    def of(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self.vectors[np.searchsorted(self.keys, _keys(texts))].astype(np.float32)


def _keys(texts: Sequence[str]) -> NDArray[np.uint64]:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")
