"""Praise and complaint: which side a sentence is on, and who may match whom."""

import numpy as np
from numpy.typing import NDArray

from kpa.coding.probes import Embed, Probe
from kpa.data.written_trees import read_written_trees
from kpa.text.sampling import stable_sample

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"
NO_SIDE = -1

SENTIMENT_EXAMPLES = 600  # of each side
CLEAR_SENTIMENT = 0.5  # on a scale where the examples are -1 and 1
# A file has both sides when these shares of its sentences are clearly praise and clearly complaint. Surveys draw
# a little praise too, and are better left whole; in reviews even a few complaints must be kept apart.
LEAST_PRAISE, LEAST_COMPLAINT = 0.15, 0.04


def sentiment_probe(embed: Embed) -> Probe:
    """About 1 for praise and -1 for a complaint or a request.

    Unlike a model of film reviews, it doesn't take "Improve the buses" for praise.
    """
    points = [point for subject in read_written_trees() + read_written_trees("mirrored") for point in subject.points]
    praise, complaints = (
        stable_sample((point.wordings[0] for point in points if point.side == side), SENTIMENT_EXAMPLES)
        for side in (POSITIVE, NEGATIVE)
    )
    return Probe.fit(embed, praise, complaints)


def may_match(sides: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.bool_]:
    """True for each pair that is on one side, or of which either is on `NO_SIDE`."""
    return (sides[:, None] == others) | (sides[:, None] == NO_SIDE) | (others == NO_SIDE)


def has_both_sides(sentiment: NDArray[np.floating]) -> bool:
    praise, complaint = np.mean(sentiment > CLEAR_SENTIMENT), np.mean(sentiment < -CLEAR_SENTIMENT)
    return bool(praise >= LEAST_PRAISE and complaint >= LEAST_COMPLAINT)
