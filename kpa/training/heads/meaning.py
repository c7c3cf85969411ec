"""The recipe of the head `meaning`, which tells whether a cut spoils a part of a sentence."""

from functools import partial

from kpa.data.wordings import labelled_parts
from kpa.extraction.editor import CLEAN, UNUSABLE
from kpa.extraction.meaning import cut_features
from kpa.training.heads.fitting import Example, Penalty, Recipe
from kpa.training.heads.wording import figures


def part_examples() -> list[Example]:
    return [
        Example(one.text, cut_features(one.sentence, one.text), CLEAN if one.label == "kept" else UNUSABLE, one.source)
        for one in labelled_parts()
    ]


MEANING_RECIPE = Recipe(part_examples, Penalty(c=0.3), partial(figures, CLEAN), reads_embeddings=False)
