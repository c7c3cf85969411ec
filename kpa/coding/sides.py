"""The sides that sentences and key points are on, and who may match whom."""

import numpy as np
from numpy.typing import NDArray

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"
OPPOSITES = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}
NO_SIDE = -1


def may_match(sides: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.bool_]:
    """True for each pair that is on one side, or of which either is on `NO_SIDE`."""
    return (sides[:, None] == others) | (sides[:, None] == NO_SIDE) | (others == NO_SIDE)


def are_opposed(side: str | None, other: str | None) -> bool:
    """What has no side opposes nothing."""
    return side is not None and other is not None and side != other
