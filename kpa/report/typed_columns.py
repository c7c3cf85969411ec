"""Which of the user's columns an export with typed cells may hold as numbers."""

import math
import re
from collections.abc import Sequence

from kpa.estimates.shares import stored_weights
from kpa.frame.result import Result
from kpa.tables.table import Table

# What a spreadsheet shows again as it was written: not `007`, `1.50` or the 13 digits of a timestamp.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|(?=.{3,11}$)-?(0|[1-9][0-9]*)\.[0-9]*[1-9]")


def typed_columns(summary: Result) -> dict[str, Sequence[str | float | None]]:
    """The user's other columns, with weights, and columns of nothing but plain numbers, as numbers."""
    columns = {name: _typed(cells) for name, cells in summary.columns.items()}
    if summary.settings.weight_column is not None:
        name = Table(summary.columns).find(summary.settings.weight_column)
        weights = stored_weights(summary.columns[name])
        columns[name] = [None if math.isnan(weight) else weight for weight in weights.tolist()]
    return columns


def _typed(cells: Sequence[str]) -> Sequence[str | float | None]:
    values = set(cells) - {""}
    if values and all(map(_PLAIN_NUMBER.fullmatch, values)):
        return [float(cell) if cell else None for cell in cells]
    return cells
