"""Telling what only says the topic again. It gives no reason, and can't be counted once the topic is taken out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import Encoder
from kpa.coding.heads import terms_of
from kpa.extraction.themes import WIDEST
from kpa.extraction.wording import Candidate
from kpa.hierarchy.scorers.nli import NliScorer


@dataclass(frozen=True)
class Topic:
    """`encoder` takes it out of embeddings. Without a `scorer`, no claim is known to restate it."""

    text: str
    encoder: Encoder
    scorer: NliScorer | None

    def novelty(self, candidates: Sequence[Candidate]) -> NDArray[np.floating]:
        """How much of each is not the topic."""
        return (1 - self._cosines(candidates) ** 2).clip(min=0)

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
        """To the scorer alone, a reason against the topic may contradict it. So the matcher must mistake it too."""
        if not (self.scorer and (curve := self.encoder.matcher.curve)):
            return set()
        close = list(compress(claims, self._cosines(claims) >= curve.centre))
        readings = self.scorer.log_odds([(self.text, one.text) for one in close])
        return {one for one, reading in zip(close, readings, strict=True) if reading.max() > 0}

    def _cosines(self, candidates: Sequence[Candidate]) -> NDArray[np.float32]:
        embeddings = self.encoder.embed_whole([self.text, *(one.encoded_as for one in candidates)])
        return embeddings[1:] @ embeddings[0]
