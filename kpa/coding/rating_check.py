"""Checking the reading of ratings against what the comments say."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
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
LEAST_ALONE = 5  # sentences, to tell how those of one rating lean
MOSTLY = 0.75

Sentences = Iterable[tuple[int, str]]  # each with its row
Reading = Callable[[list[str]], NDArray]


def checked(ratings: Ratings, sentences: Sentences, sentiment: Reading) -> Ratings:
    """A guessed scale is turned round if the comments plainly say so. Any other reading is only remarked on."""
    if ratings.scale is None or fold(ratings.column) == STANCE:
        return ratings
    good, bad = _by_rating(ratings.sides, sentences, sentiment)
    are_swapped = _are_swapped(good, bad)
    if are_swapped and ratings.is_guess:
        return replace(ratings.reversed(), remark="The comments show it: the low numbers come with the praise. ")
    if are_swapped or (not len(good) and _is_mostly_praise(bad)):
        return replace(ratings, remark="But the comments that it makes negative read as praise. ")
    return ratings


def are_one_sided(sides: Sequence[str | None], sentences: Sentences, sentiment: Reading) -> bool:
    """Whether they lean the same way under good ratings and bad, as answers to "What did you like least?" do."""
    good, bad = _by_rating(sides, sentences, sentiment)
    return min(len(good), len(bad)) >= LEAST_ALONE and bool(good.mean() * bad.mean() > 0)


def _by_rating(sides: Sequence[str | None], sentences: Sentences, sentiment: Reading) -> list[NDArray]:
    """The sentiment of a sample of those rated positive, and of those rated negative."""
    texts = defaultdict(list)
    for row, text in sentences:
        texts[sides[row]].append(text)
    samples = (stable_sample(texts[side], SAMPLE) for side in (POSITIVE, NEGATIVE))
    return [sentiment(sample) if sample else np.empty(0) for sample in samples]


def _are_swapped(good: NDArray, bad: NDArray) -> bool:
    """By the Mann-Whitney test. Answers to "What should we change?" all read as complaints, and so show nothing."""
    if not len(good) or not len(bad):
        return False
    agreement = np.mean(np.sign(good[:, None] - bad) + 1) / 2
    error = math.sqrt((len(good) + len(bad) + 1) / (12 * len(good) * len(bad)))
    return bool(agreement < min(MOST_AGREEMENT, 0.5 - LEAST_Z * error))


def _is_mostly_praise(values: NDArray) -> bool:
    return len(values) >= LEAST_ALONE and bool(np.mean(values > CLEAR_SENTIMENT) >= MOSTLY)
