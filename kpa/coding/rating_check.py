"""Checking the reading of ratings against what the comments say."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.ratings import STANCE, Ratings
from kpa.coding.sentiment import CLEAR_SENTIMENT
from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.tables.table import fold
from kpa.text.sampling import stable_sample

SAMPLE = 100  # sentences of each side
# The chance that a sentence rated positive reads better than one rated negative. Below this, the sides are swapped.
MOST_AGREEMENT = 0.3
LEAST_Z = 2.5
LEAST_ALONE = 5  # sentences, where all are rated on one side
MOSTLY = 0.75


def checked(
    ratings: Ratings, sentences: Iterable[tuple[int, str]], sentiment: Callable[[list[str]], NDArray]
) -> Ratings:
    """A guessed scale is turned round if the comments plainly say so. Any other reading is only remarked on."""
    if ratings.scale is None or fold(ratings.column) == STANCE:
        return ratings
    sides, texts = ratings.sides, defaultdict(list)
    for row, text in sentences:
        texts[sides[row]].append(text)
    samples = (stable_sample(texts[side], SAMPLE) for side in (POSITIVE, NEGATIVE))
    good, bad = (sentiment(sample) if sample else np.empty(0) for sample in samples)
    are_swapped = _are_swapped(good, bad)
    if are_swapped and ratings.is_guess:
        return replace(ratings.reversed(), remark="The comments show it: the low numbers come with the praise. ")
    if are_swapped or (not len(good) and _is_mostly_praise(bad)):
        return replace(ratings, remark="But the comments that it makes negative read as praise. ")
    return ratings


def _are_swapped(good: NDArray, bad: NDArray) -> bool:
    """By the Mann-Whitney test. Answers to "What should we change?" all read as complaints, and so show nothing."""
    if not len(good) or not len(bad):
        return False
    agreement = np.mean(np.sign(good[:, None] - bad) + 1) / 2
    error = math.sqrt((len(good) + len(bad) + 1) / (12 * len(good) * len(bad)))
    return bool(agreement < min(MOST_AGREEMENT, 0.5 - LEAST_Z * error))


def _is_mostly_praise(values: NDArray) -> bool:
    return len(values) >= LEAST_ALONE and bool(np.mean(values > CLEAR_SENTIMENT) >= MOSTLY)
