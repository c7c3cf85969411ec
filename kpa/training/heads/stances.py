"""The recipe of the head `stances`, which tells whether a claim only takes a side on the topic."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import numpy as np

from kpa.data.frame_files import data_files
from kpa.extraction.topic import BARE, SAYS_MORE, SURE_BARE, stance_features
from kpa.frame.settings import Settings
from kpa.matching.names import MULTILINGUAL
from kpa.pipeline.models import Models
from kpa.training.heads.fitting import Chances, Example, Penalty, Recipe

STRAYS = 4  # texts of any motion, for each topic


def stances_recipe(model: str) -> Recipe:
    """A text is read beside each of its three topics, so a feature that stays is in three texts or more."""
    return Recipe(lambda: list(_examples(model)), Penalty(c=0.3, embedding_scale=4, least_count=7), _figures)


def _examples(model: str) -> Iterator[Example]:
    """What is said of other motions takes no side on this one, however it sounds."""
    reader = Models(Settings(model=model, precision="int8"), None, progress=False, shared=False).reader(english=True)
    motions = [motion for file in data_files("written_stances", "motions") for motion in json.loads(file.read_bytes())]
    motions, chance = [one for one in motions if model == MULTILINGUAL or "language" not in one], Random(0)
    texts = [text for motion in motions for text in motion["stances"] + motion["reasons"]]
    for motion in motions:
        for topic in motion["topics"]:
            labels = dict.fromkeys(chance.sample(texts, STRAYS) + motion["reasons"], SAYS_MORE)
            labels |= dict.fromkeys(motion["stances"], BARE)
            features = stance_features(topic, list(labels), reader)
            yield from map(partial(Example, domain=motion["topics"][0]), labels, features, labels.values())


def _figures(examples: Sequence[Example], chances: Chances) -> dict[str, object]:
    is_bare, taken = np.array([example.label == BARE for example in examples]), chances[BARE] >= SURE_BARE
    return {"stances_found": round(taken[is_bare].mean(), 3), "others_lost": round(taken[~is_bare].mean(), 3)}
