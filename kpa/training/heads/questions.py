"""The recipe of the head `questions`, which tells whether a question asks only for the good, or only for the bad."""

import json
from collections.abc import Sequence
from functools import partial

import numpy as np

from kpa.coding.sentiment import LEANINGS, SURE_QUESTION, word_features
from kpa.data.frame_files import data_files
from kpa.matching.names import MULTILINGUAL
from kpa.training.heads.fitting import Chances, Example, Penalty, Recipe


def questions_recipe(model: str) -> Recipe:
    return Recipe(partial(_examples, model), Penalty(c=30, embedding_scale=0.5, least_count=2), _figures)


def _examples(model: str) -> list[Example]:
    return [
        Example(question, word_features(question), label, file.stem)
        for file in data_files("written_questions", "questions")
        if model == MULTILINGUAL or file.stem.startswith("en-")
        for label, questions in json.loads(file.read_bytes()).items()
        for question in questions
    ]


def _figures(examples: Sequence[Example], chances: Chances) -> dict[str, object]:
    labels, figures = np.array([example.label for example in examples]), dict[str, object]()
    for label in LEANINGS:
        is_so, taken = labels == label, chances[label] >= SURE_QUESTION
        figures[label] = {"precision": round(is_so[taken].mean(), 3), "recall": round(taken[is_so].mean(), 3)}
    return figures
