"""Intervals of shares, and whether two shares differ by more than chance."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)  # the standard errors that an interval reaches to each side
FALSE_DISCOVERY_RATE = 0.05
STRAY_SIZE, STRAY_SHARE = 30, 0.02

Floats = NDArray[np.float64]


def effective_size(weights: Floats) -> float:
    """Kish's, which is the plain size when weights are equal."""
    if not weights.any():
        return 0.0
    scaled = np.ldexp(weights, -np.frexp(weights.max())[1])  # exactly, and so that no square overflows
    return float(scaled.sum() ** 2 / (scaled**2).sum())


def are_substantial(sizes: NDArray) -> NDArray[np.bool_]:
    """Which groups are more than strays, such as one late reply or one blank cell. A usual size is no stray."""
    return sizes >= min(STRAY_SIZE, STRAY_SHARE * sizes.sum(), np.median(sizes)) if len(sizes) else sizes > 0


def wilson_interval(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    pull = Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (centre - margin).clip(0, share), (centre + margin).clip(share, 1)


def fisher_test(share: Floats, size: Floats | float, other_share: Floats, other_size: Floats | float) -> Floats:
    """Fisher's exact test on the effective counts, as twice the smaller tail."""
    from scipy.stats import hypergeom

    size, other_size = np.round(size), np.round(other_size)
    hits = (share * size).round()
    null = hypergeom(size + other_size, hits + (other_share * other_size).round(), size)
    return np.minimum(1, 2 * np.minimum(null.cdf(hits), null.sf(hits - 1)))


def corrected(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's correction for the number of tests."""
    from scipy.stats import false_discovery_control

    return np.reshape(false_discovery_control(p_values.ravel()), p_values.shape)
