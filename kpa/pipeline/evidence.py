"""What the counts say of each key point, for deciding which ones stay."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.matching.curve import unit

Floats = NDArray[np.floating]

WHOLE_FILE = 0.5  # a key point that counts more of the sentences is what they are all about


@dataclass(frozen=True)
class Evidence:
    """Each field is indexed by the key points' ids."""

    matched: Sequence[set[int]]  # its own rows
    sentences: Sequence[set[int]]  # the places of its own
    shares: Floats  # of the sentences
    focus: Floats  # the mean probability of its sentences, plus their mean cosine with each other
    total: int  # of all the sentences

    @property
    def sizes(self) -> NDArray[np.intp]:
        """Each one's number of own comments."""
        return np.array(list(map(len, self.matched)))

    @cached_property
    def inclusion(self) -> Floats:
        """At `[i, j]`, the share of the sentences of `i` that `j` counts too."""
        shares = [[len(own & other) / max(1, len(own)) for other in self.sentences] for own in self.sentences]
        return np.reshape(shares, (len(shares), len(shares)))

    def lost_without(self, id: int, gone: set[int]) -> int:
        """The number of its comments that no other key point counts, but for those `gone`."""
        others = (rows for other, rows in enumerate(self.matched) if other != id and other not in gone)
        return len(self.matched[id].difference(*others))

    def dice(self, first: int, second: int) -> float:
        """Dice's coefficient of their sentences."""
        own, other = self.sentences[first], self.sentences[second]
        return 2 * len(own & other) / max(1, len(own) + len(other))

    @classmethod
    def of(cls, corpus: Corpus, scores: Sequence[Floats], threshold: float) -> "Evidence":
        """Cosines are seen from the centre of the corpus, since what all sentences share tells none apart."""
        chances = np.reshape(scores, (len(scores), len(corpus.texts)))
        holds = chances >= threshold
        sizes = holds.sum(axis=1).clip(min=1)
        sums = holds.astype(np.float32) @ unit(corpus.embeddings - corpus.embeddings.mean(axis=0))
        alike = ((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1)).clip(min=1)
        sentences = [set(np.flatnonzero(own).tolist()) for own in holds]
        return cls(
            [{row for at in own for row in corpus.rows[at]} for own in sentences],
            sentences,
            holds.mean(axis=1),
            (chances.sum(axis=1, where=holds) / sizes + alike).round(4),
            len(corpus.texts),
        )
