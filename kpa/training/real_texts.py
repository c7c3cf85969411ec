"""Labelled texts in the form in which a summary meets them."""

from collections.abc import Sequence
from dataclasses import replace

from kpa.coding.corpus import plain_text
from kpa.data.labelled_trees import LabelledTree, labelled_trees
from kpa.pipeline.comments import split_comments
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH
from kpa.text.markup import clean_text


def sentences_of(comments: Sequence[str]) -> list[str]:
    spans, _ = split_comments(comments, ENGLISH)
    return sorted({plain_text(clean_text(comments[span.row][span.start : span.end])) for span in spans})


def tidy_trees() -> tuple[list[LabelledTree], list[LabelledTree]]:
    """The labelled trees to train on, and those held out."""
    trained, held_out = labelled_trees()
    return list(map(_tidy, trained)), list(map(_tidy, held_out))


def _tidy(tree: LabelledTree) -> LabelledTree:
    return replace(tree, key_points=list(map(Casing(tree.comments).tidy, tree.key_points)))
