"""Shares of the comments, with survey weights where there are any."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError
from kpa.frame.result import Result
from kpa.tables.table import Table

MAX_WEIGHT = 1e300  # larger ones could add up to infinity
NUDGE = 1e-10  # added to a figure that is shown, so that a half rounds up, as it does in a spreadsheet

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Population:
    """The comments that a share is a share of."""

    weights: NDArray[np.float64]  # of every row; a skipped one weighs nothing
    comments: int
    weight_column: str | None

    @classmethod
    def of(cls, summary: Result) -> Population:
        column = summary.settings.weight_column
        weights, skipped = np.ones(len(summary.texts)), [skip.row for skip in summary.skipped]
        if column is not None:
            column = Table(summary.columns).find(column)
            weights = stored_weights(summary.columns[column])
        weights[skipped] = 0
        return cls(weights, len(summary.texts) - len(summary.skipped), column)

    def share(self, rows: Collection[int]) -> float:
        total = self.weights.sum()
        return float(self.weights[sorted(rows)].sum() / total) if total else 0.0

    def __str__(self) -> str:
        weighted = f", weighted by {self.weight_column}" if self.weight_column else ""
        return f"{self.comments:,} comments{weighted}"


def check_weights(values: Sequence[str], column: str, skipped: Sequence[int] = ()) -> None:
    """Of a whole file. A `skipped` row needs none. A decimal comma is allowed where it can mean nothing else."""
    cells, needed = [value.strip() for value in values], np.ones(len(values), dtype=bool)
    needed[list(skipped)] = False
    decimal_comma = not any("." in cell for cell in compress(cells, needed)) and any(
        "," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells
    )
    weights = np.array([_number(cell.replace(",", ".") if decimal_comma else cell) for cell in cells])
    if len(bad := np.flatnonzero(needed & ~_are_usable(weights))):
        way_out = "Give every comment a number of 0 or more, written like 1.25 or 1250."
        if 0 < weights[bad[0]] < math.inf:
            way_out = f"Scale the weights down to {MAX_WEIGHT:g} or less."
        raise KpaError(f"The weight in data row {bad[0] + 1} of column {column!r} is {values[bad[0]]!r}. {way_out}")
    if needed.any() and not weights[needed].any():
        raise KpaError(f"Every weight in column {column!r} is 0. Name another with --weight-column.")


def stored_weights(values: Sequence[str]) -> NDArray[np.float64]:
    """Some or all of those that were checked, as numbers. A skipped row may have NaN."""
    weights = np.array([_number(value.replace(",", ".")) for value in values])
    return np.where(_are_usable(weights), weights, math.nan)


def percent(share: float) -> str:
    """A share as it is shown everywhere."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share + NUDGE:.1%}"


def _are_usable(weights: NDArray[np.float64]) -> NDArray[np.bool_]:
    return (weights >= 0) & (weights <= MAX_WEIGHT)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
