"""What the counts say of each key point, for deciding which ones stay."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.fitting import Floats

WHOLE_FILE = 0.5  # a key point that counts more of the sentences is what they are all about


@dataclass(frozen=True)
class Evidence:
    """Each field is indexed by the key points' ids."""

    matched: Sequence[set[int]]  # its own rows
    sentences: Sequence[set[int]]  # the places of its own
    shares: Floats  # of the sentences
    total: int  # of all the sentences
    scores: Sequence[Floats]  # for every sentence

    @property
    def sizes(self) -> NDArray[np.intp]:
        """Each one's number of own comments."""
        return np.array(list(map(len, self.matched)))

    @cached_property
    def inclusion(self) -> Floats:
        return inclusion_of(self.sentences)

    def dice(self, first: int, second: int) -> float:
        """Dice's coefficient of their sentences."""
        own, other = self.sentences[first], self.sentences[second]
        return 2 * len(own & other) / max(1, len(own) + len(other))

    @classmethod
    def of(cls, corpus: Corpus, scores: Sequence[Floats], threshold: float) -> "Evidence":
        holds = np.reshape(scores, (len(scores), len(corpus.texts))) >= threshold
        sentences = [set(np.flatnonzero(own).tolist()) for own in holds]
        matched = [{row for at in own for row in corpus.rows[at]} for own in sentences]
        return cls(matched, sentences, holds.mean(axis=1), len(corpus.texts), scores)


def inclusion_of(sentences: Sequence[set[int]]) -> Floats:
    """At `[i, j]`, the share of the sentences of `i` that `j` counts too."""
    shares = [[len(own & other) / max(1, len(own)) for other in sentences] for own in sentences]
    return np.reshape(shares, (len(shares), len(shares)))
