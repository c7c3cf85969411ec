"""Measuring a summary without a judge, on arguments whose matches to experts' key points are known."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score

UNMATCHED = -1


def coverage(labels: NDArray[np.integer], sources: NDArray[np.integer]) -> float:
    """The share of the experts' key points that the source argument of some extracted key point matches.

    `labels` is [arguments, experts' key points], and `sources` holds rows of it.
    """
    return float((labels[sources] == 1).any(axis=0).mean())


def grouping(labels: NDArray[np.integer], assigned: NDArray[np.integer]) -> float:
    """The adjusted Rand index between each argument's best extracted key point and its experts' one.

    Only arguments with exactly one match among the experts' count. Each `UNMATCHED` one stands alone.
    """
    single = (labels == 1).sum(axis=1) == 1
    groups = np.where(assigned == UNMATCHED, UNMATCHED - np.arange(len(assigned)), assigned)
    return float(adjusted_rand_score((labels == 1).argmax(axis=1)[single], groups[single]))
