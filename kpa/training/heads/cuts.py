"""The recipe of the head `cuts`, which finds the runs of words that may be the core of a complaint."""

import re
from functools import partial

from kpa.data.wordings import labelled_cores
from kpa.extraction.cores import runs_of
from kpa.extraction.editor import CLEAN, UNUSABLE
from kpa.training.heads.fitting import Example, Penalty, Recipe
from kpa.training.heads.wording import figures


def cut_examples() -> list[Example]:
    """Every run of words. One that differs from a core only by an article is a core too."""
    return [
        Example(run.text, run.features(), CLEAN if _bare(run.text) in map(_bare, cores) else UNUSABLE, source.name)
        for source in labelled_cores()
        for sentence, cores in source.cores.items()
        for run in runs_of(sentence)
    ]


def _bare(text: str) -> str:
    return re.sub("^(?:the|an?) ", "", text.lower().strip(" .,!"))


_PENALTY = Penalty(c=0.3, least_count=30, tolerance=1e-5)
CUTS_RECIPE = Recipe(cut_examples, _PENALTY, partial(figures, CLEAN), reads_embeddings=False)
