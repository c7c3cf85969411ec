"""Labelled texts in the form in which a summary meets them."""

from collections.abc import Sequence
from dataclasses import replace

from kpa.coding.corpus import plain_text
from kpa.data.labelled_trees import LabelledTree, labelled_trees
from kpa.extraction.headings import PHRASES_READ
from kpa.extraction.phrases import shared_phrases
from kpa.extraction.pieces import find_pieces
from kpa.pipeline.comments import sentence_text, split_comments
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH
from kpa.text.words import count_words

MOST_WORDS = 15  # a longer piece is hardly ever chosen


def sentences_of(comments: Sequence[str], language: str = ENGLISH) -> list[str]:
    spans, _ = split_comments(comments, language)
    return sorted({plain_text(sentence_text(comments, span)) for span in spans})


def wordings_in(sentences: Sequence[str]) -> list[str]:
    """The short pieces and the shared phrases, of which a summary would choose its key points and themes."""
    pieces = [piece.text for piece in find_pieces(sentences) if count_words(piece.text) <= MOST_WORDS]
    phrases = [phrase.text for phrase in shared_phrases(sentences, PHRASES_READ)]
    return sorted(set(map(Casing(sentences).tidy, pieces + phrases)) - {""})


def tidy_trees() -> tuple[list[LabelledTree], list[LabelledTree]]:
    """The labelled trees to train on, and those held out."""
    trained, held_out = labelled_trees()
    return list(map(_tidy, trained)), list(map(_tidy, held_out))


def _tidy(tree: LabelledTree) -> LabelledTree:
    return replace(tree, key_points=list(map(Casing(tree.comments).tidy, tree.key_points)))
