"""Prediction-powered inference (Angelopoulos et al. 2023): the model's total, plus its errors in a sample scaled up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.estimates.significance import Floats, Z

# A sample shows few of a rare code's errors, so their variance counts this many more than were seen.
UNSEEN_ERRORS = 1.0
FAITH = 2.0  # in the model's chances before the sample speaks, as so many matches that were right


@dataclass(frozen=True)
class Total:
    value: float
    low: float
    high: float
    variance: float


@dataclass(frozen=True)
class Evidence:
    """About one key point, by place in the audit's order. The `answers` are those of the first places."""

    chances: Floats
    known: NDArray[np.bool_]  # decided before the audit, so that they count as they are and test nothing
    answers: NDArray[np.bool_]
    confirmed: Sequence[int] = ()  # the places that the analyst's decisions hold for, copies among them
    refused: Sequence[int] = ()

    def total(self, weights: Floats) -> Total:
        """The weight of the comments that have the key point. A weight of 0 leaves a comment out."""
        audited = np.arange(len(weights)) < len(self.answers)
        values = np.concatenate([self.answers.astype(float), self.chances[len(self.answers) :]])
        open_ = ~self.known & (weights > 0)
        sample, rest = open_ & audited, open_ & ~audited
        least = float(weights[~rest] @ values[~rest])
        most = least + float(weights[rest].sum())
        expected = least + float(weights[rest] @ values[rest])
        size, others = int(sample.sum()), int(rest.sum())
        floor = least + float((weights * rest)[list(self.confirmed)].sum())
        ceiling = max(floor, most - float((weights * rest)[list(self.refused)].sum()))
        if size < 2 or not others:
            return Total(float(np.clip(expected, floor, ceiling)), floor, ceiling, (ceiling - floor) ** 2)
        # The chances count for as much as the sample bears them out (PPI++), so a poor model does little harm.
        found, chances = values[sample], self.chances[sample]
        say = (found @ chances + FAITH) / (chances @ chances + FAITH)
        errors = weights[sample] * (found - say * chances)
        value = least + say * (expected - least) + others * errors.mean()
        spread = errors.var(ddof=1) + UNSEEN_ERRORS * np.mean(weights[rest] ** 2) / size
        variance = float(spread * others * (others + size) / size)
        value = float(np.clip(value, floor, ceiling))
        margin = Z * variance**0.5
        return Total(value, max(floor, value - margin), min(ceiling, value + margin), variance)
