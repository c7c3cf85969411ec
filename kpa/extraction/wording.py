"""How well each piece would read as a key point, by a head and the editor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from kpa.coding.classifier import Classifier
from kpa.coding.reader import Reader
from kpa.extraction.editor import CLASSES, CLEAN, FLAWED, SUBJECT, UNUSABLE
from kpa.extraction.features import Usage, written_features
from kpa.extraction.pieces import find_pieces
from kpa.runtime.engines import Engine
from kpa.text.accents import Accents
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH
from kpa.text.words import count_words

WORDING, THEMES = "wording", "themes"
WORTH = {CLEAN: 1.0, FLAWED: 0.15, SUBJECT: 0.5}  # of a piece of each class, as a key point
MOST_PIECES = 1000  # that are encoded and weighed
PIECES_READ = 8000  # the shortest
SHORT, PER_WORD = 5, 0.92  # of two clean wordings the shorter is better: each word beyond the first few costs
EDITORS_SAY = 0.7  # against the head's


@dataclass(frozen=True)
class Candidate:
    """`text` is one unbroken piece of the sentence at place `sentence`. `quality` is from 0 to 1.

    It has the embedding of `encoded_as`: that of a whole sentence is known already, and near enough for choosing.
    """

    text: str
    sentence: int
    encoded_as: str
    quality: float
    is_subject: bool


@dataclass(frozen=True)
class Readers:
    """The heads are quick, and see how the other comments bear a text out. The `editor` knows grammar."""

    heads: Reader
    editor: Engine
    language: str  # the main one of the texts

    @property
    def english(self) -> bool:
        return self.language == ENGLISH

    def verdicts(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """The editor's chance of each of its classes."""
        return softmax(self.editor.run(texts).astype(float).reshape(-1, len(CLASSES)), axis=1)


def point_candidates(sentences: Sequence[str], casing: Casing, readers: Readers) -> list[Candidate]:
    """The pieces that read best. A clause is first read with its sentence's embedding, to spare encoding them all."""
    reader = readers.heads
    pieces = sorted(find_pieces(sentences, readers.language), key=lambda piece: len(piece.text))[:PIECES_READ]
    usage, head = Usage(sentences, readers.language), reader.head(WORDING)
    features, worth = list(map(usage.of_piece, pieces)), [WORTH.get(name, 0) for name in head.classes]
    brevity = PER_WORD ** np.maximum(0, [count_words(piece.text) - SHORT for piece in pieces])
    rough = head.probabilities(reader.embed(sentences)[[piece.sentence for piece in pieces]], features) @ worth
    best = best_places(rough * brevity, MOST_PIECES)
    texts = [sentences[pieces[at].sentence] if pieces[at].is_whole else pieces[at].text for at in best]
    chances = reader.probabilities(WORDING, texts, (features[at] for at in best), "Encoding clauses")
    chances = edited(chances, readers.verdicts([casing.tidy(pieces[at].text) for at in best]), head)
    spelling = Accents(sentences).chances_of_none_missing(pieces[at].text for at in best)
    qualities, subjects = (chances @ worth * brevity[best] * spelling).tolist(), _are_subjects(chances, head)
    return [
        Candidate(pieces[at].text, pieces[at].sentence, text, quality, is_subject)
        for at, text, quality, is_subject in zip(best, texts, qualities, subjects, strict=True)
    ]


def are_subjects(labels: Sequence[str], reader: Reader) -> list[bool]:
    """Whether each of an analyst's labels names a subject ("Parking") and makes no claim about it."""
    return _are_subjects(reader.probabilities(THEMES, labels, map(written_features, labels)), reader.head(THEMES))


def edited(chances: NDArray, verdicts: NDArray, head: Classifier) -> NDArray:
    """The `chances` that the `head` gave, joined with the editor's `verdicts`.

    A class that the head lacks is unusable to it: a vague piece, or a flawed phrase.
    """
    stands_for = [[own == (one if one in head.classes else UNUSABLE) for own in head.classes] for one in CLASSES]
    return softmax(EDITORS_SAY * np.log(verdicts @ stands_for) + (1 - EDITORS_SAY) * np.log(chances), axis=1)


def _are_subjects(chances: NDArray, head: Classifier) -> list[bool]:
    leanings = [(name == SUBJECT) - (name in (CLEAN, FLAWED)) for name in head.classes]
    return list(map(bool, chances @ leanings > 0))


def best_places(scores: NDArray, most: int) -> list[int]:
    return np.argsort(-scores, kind="stable")[:most].tolist()
