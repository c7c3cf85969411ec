"""How well each piece would read as a key point, and each phrase as a theme, by two heads and the editor."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from kpa.coding.classifier import Classifier
from kpa.coding.reader import Reader
from kpa.extraction.editor import CLASSES, CLEAN, FLAWED, SUBJECT, UNUSABLE, VAGUE
from kpa.extraction.features import Usage, is_name, phrase_features, written_features
from kpa.extraction.phrases import shared_phrases
from kpa.extraction.pieces import find_pieces
from kpa.runtime.engines import Engine
from kpa.text.accents import Accents
from kpa.text.casing import Casing
from kpa.text.words import count_words

WORDING, THEMES = "wording", "themes"
WORTH = {CLEAN: 1.0, FLAWED: 0.15, SUBJECT: 0.5}  # of a piece of each class, as a key point
MOST_PIECES, MOST_PHRASES = 1000, 250  # that are encoded and weighed
MOST_FOREIGN_PHRASES = 1000  # more, since the head that picks them knows only English words
PIECES_READ, PHRASES_READ = 8000, 2500  # the shortest, and the commonest
SHORT, PER_WORD = 5, 0.92  # of two clean wordings the shorter is better: each word beyond the first few costs
EDITORS_SAY = 0.7  # against the heads'
LEAST_HEADING = 0.45  # of the best phrase's quality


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
    english: bool  # whether the texts are

    def edited(self, name: str, chances: NDArray, texts: Sequence[str]) -> NDArray:
        """The `chances` that the head of that name gave, joined with the editor's.

        A class that the head lacks is unusable to it: a vague piece, or a flawed phrase.
        """
        if not texts:
            return chances
        classes = self.heads.head(name).classes
        stands_for = [[own == (one if one in classes else UNUSABLE) for own in classes] for one in CLASSES]
        verdicts = softmax(self.editor.run(texts).astype(float), axis=1) @ stands_for
        return softmax(EDITORS_SAY * np.log(verdicts) + (1 - EDITORS_SAY) * np.log(chances), axis=1)


def point_candidates(sentences: Sequence[str], casing: Casing, readers: Readers) -> list[Candidate]:
    """The pieces that read best. A clause is first read with its sentence's embedding, to spare encoding them all."""
    reader = readers.heads
    pieces = sorted(find_pieces(sentences), key=lambda piece: len(piece.text))[:PIECES_READ]
    usage, head = Usage(sentences), reader.head(WORDING)
    features, worth = list(map(usage.of_piece, pieces)), [WORTH.get(name, 0) for name in head.classes]
    brevity = PER_WORD ** np.maximum(0, [count_words(piece.text) - SHORT for piece in pieces])
    rough = head.probabilities(reader.embed(sentences)[[piece.sentence for piece in pieces]], features) @ worth
    best = _best(rough * brevity, MOST_PIECES)
    texts = [sentences[pieces[at].sentence] if pieces[at].is_whole else pieces[at].text for at in best]
    chances = reader.probabilities(WORDING, texts, (features[at] for at in best), "Encoding clauses")
    chances = readers.edited(WORDING, chances, [casing.tidy(pieces[at].text) for at in best])
    spelling = Accents(sentences).chances_of_none_missing(pieces[at].text for at in best)
    qualities, subjects = (chances @ worth * brevity[best] * spelling).tolist(), _are_subjects(chances, head)
    return [
        Candidate(pieces[at].text, pieces[at].sentence, text, quality, is_subject)
        for at, text, quality, is_subject in zip(best, texts, qualities, subjects, strict=True)
    ]


def theme_candidates(
    sentences: Sequence[str], answers: Collection[str], casing: Casing, readers: Readers
) -> list[Candidate]:
    """The shared phrases that read well as headings. They are first read without an embedding.

    A name is a vague heading, unless it is among the `answers`: what several people say alone, in lower case.
    """
    reader = readers.heads
    phrases, head = shared_phrases(sentences, PHRASES_READ), reader.head(THEMES)
    features = [phrase_features(phrase, casing) for phrase in phrases]
    worth = np.tile([name == SUBJECT for name in head.classes], (len(phrases), 1))
    worth[:, head.classes.index(VAGUE)] = [one.text.lower() in answers and is_name(one.text, casing) for one in phrases]
    rough = head.probabilities(np.zeros((len(phrases), len(head.embedding_weights)), np.float32), features)
    most = MOST_PHRASES if readers.english else MOST_FOREIGN_PHRASES
    best = _best(rough.sum(axis=1, where=worth) * np.log1p([phrase.uses for phrase in phrases]), most)
    chances = reader.probabilities(THEMES, [phrases[at].text for at in best], (features[at] for at in best))
    chances = readers.edited(THEMES, chances, [casing.tidy(phrases[at].text) for at in best])
    spelling = Accents(sentences).chances_of_none_missing(phrases[at].text for at in best)
    qualities = (chances.sum(axis=1, where=worth[best]) * spelling).tolist()
    return [
        Candidate(phrases[at].text, phrases[at].sentence, phrases[at].text, quality, is_subject=True)
        for at, quality in zip(best, qualities, strict=True)
        if quality >= LEAST_HEADING * max(qualities)
    ]


def are_subjects(labels: Sequence[str], reader: Reader) -> list[bool]:
    """Whether each of an analyst's labels names a subject ("Parking") and makes no claim about it."""
    return _are_subjects(reader.probabilities(THEMES, labels, map(written_features, labels)), reader.head(THEMES))


def _are_subjects(chances: NDArray, head: Classifier) -> list[bool]:
    leanings = [(name == SUBJECT) - (name in (CLEAN, FLAWED)) for name in head.classes]
    return list(map(bool, chances @ leanings > 0))


def _best(scores: NDArray, most: int) -> list[int]:
    return np.argsort(-scores, kind="stable")[:most].tolist()
