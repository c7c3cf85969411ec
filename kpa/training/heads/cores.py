"""The recipes of the heads for complaints: `cuts` finds runs of words, and `cores` weighs them."""

import re
from functools import partial

import numpy as np

from kpa.data.wordings import labelled_cores
from kpa.extraction.cores import core_features, runs_of
from kpa.extraction.editor import CLEAN, SUBJECT, UNUSABLE, load_editor
from kpa.text.casing import Casing
from kpa.training.heads.fitting import Example, Penalty, Recipe, held_out_chances
from kpa.training.heads.wording import figures


def cut_examples() -> list[Example]:
    """Every run of words. One that differs from a core only by an article is a core too."""
    return [
        Example(run.text, run.features(), CLEAN if _bare(run.text) in map(_bare, cores) else UNUSABLE, source.name)
        for source in labelled_cores()
        for sentence, cores in source.cores.items()
        for run in runs_of(sentence)
    ]


def core_examples() -> list[Example]:
    """Their chances as cuts are held out, as in a new file. A bare subject is no complaint."""
    cuts, editor = cut_examples(), load_editor("int8", english=True, shared=False)
    chances = held_out_chances(cuts, np.empty((len(cuts), 0)), CUTS_RECIPE.penalty)[CLEAN]
    best = {cuts[at].text: chances[at] for at in np.argsort(chances)}
    examples: list[Example] = []
    for source in labelled_cores():
        if runs := [text for text in source.runs if text in best]:
            tidy = Casing(list(source.cores)).tidy
            features = core_features(list(map(tidy, runs)), [best[text] for text in runs], editor)
            labels = (source.runs[text].replace(SUBJECT, UNUSABLE) for text in runs)
            examples += (Example(*row, source.name) for row in zip(runs, features, labels, strict=True))
    return examples


def _bare(text: str) -> str:
    return re.sub("^(?:the|an?) ", "", text.lower().strip(" .,!"))


_FIGURES = partial(figures, CLEAN)
CUTS_RECIPE = Recipe(cut_examples, Penalty(c=0.3, least_count=30, tolerance=1e-5), _FIGURES, reads_embeddings=False)
CORES_RECIPE = Recipe(core_examples, Penalty(c=0.05), _FIGURES, reads_embeddings=False)
