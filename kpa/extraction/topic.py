"""Telling what only says the topic again. It gives no reason, and can't be counted once the topic is taken out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import Encoder
from kpa.coding.heads import terms_of
from kpa.coding.reader import Reader
from kpa.extraction.themes import WIDEST
from kpa.extraction.wording import Candidate
from kpa.text.words import words_of

STANCES = "stances"  # the head
BARE, SAYS_MORE = "bare", "more"  # its classes
SURE_BARE = 0.7  # losing a reason costs more than showing a stance
SHORT_WORD, MANY_WORDS = 4, 8


@dataclass(frozen=True)
class Topic:
    """`encoder` takes it out of embeddings, and the `reader`'s head knows a claim that only takes a side on it."""

    text: str
    encoder: Encoder
    reader: Reader

    def novelty(self, candidates: Sequence[Candidate]) -> NDArray[np.floating]:
        """How much of each is not the topic."""
        embeddings = self.encoder.embed_whole([self.text, *(one.encoded_as for one in candidates)])
        return (1 - (embeddings[1:] @ embeddings[0]) ** 2).clip(min=0)

    def beyond(self, candidates: Sequence[Candidate], corpus: Corpus) -> list[Candidate]:
        """All but those that name its subject, and those that only affirm or deny it."""
        stances = self._stances([one for one in candidates if not one.is_subject])
        return [one for one in candidates if not (self._is_named(one, corpus) if one.is_subject else one in stances)]

    def _is_named(self, subject: Candidate, corpus: Corpus) -> bool:
        """A word of the topic that few sentences have may be a theme: "Parking" in "Parking and other things"."""
        terms = terms_of(subject.text)
        if not (terms and terms <= terms_of(self.text)):
            return False
        users = set.intersection(*(set(corpus.holders.get(term, ())) for term in terms))
        return len(users) > WIDEST * len(corpus.texts)

    def _stances(self, claims: Sequence[Candidate]) -> set[Candidate]:
        texts, bare = [one.encoded_as for one in claims], self.reader.head(STANCES).classes.index(BARE)
        chances = self.reader.probabilities(STANCES, texts, stance_features(self.text, texts, self.reader))
        return {one for one, chance in zip(claims, chances[:, bare], strict=True) if chance >= SURE_BARE}


def stance_features(topic: str, texts: Sequence[str], reader: Reader) -> Iterator[dict[str, float]]:
    """How close each text is to the topic, and the words that it adds, with a gap for each of the topic's.

    The topic's form tells a motion from a mere subject, on which "We need more parking" is a point.
    """
    named = words_of(topic)
    form = [f"topic opens {''.join(named[:1])}", f"topic has {min(len(named), MANY_WORDS)} words"]
    known, embeddings = terms_of(topic), reader.embed([topic, *texts])
    for text, cosine in zip(texts, embeddings[1:] @ embeddings[0], strict=True):
        words = ["_" if terms_of(word) <= known else word for word in words_of(text)]
        new = [word for word in words if word != "_"]
        sizes = {"cosine": 10 * cosine, "words": len(words) / 3, "new words": len(new) / 2}
        sizes["long new words"] = sum(len(word) > SHORT_WORD for word in new)
        pairs = dict.fromkeys(map(" ".join, pairwise(["<", *words, ">"])), 0.7)
        yield sizes | pairs | dict.fromkeys([*form, *new, f"{min(len(new), MANY_WORDS)} new"], 1.0)
