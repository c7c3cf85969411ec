"""Sides as a column gives them: ratings, or stances in words."""

import math
from collections.abc import Sequence

from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.errors import KpaError
from kpa.tables.table import Table, fold

SIDE_COLUMNS = ("stance", "rating", "stars", "sentiment")  # used without being asked for
MAX_NAMED_SIDES = 5
_SCALE_MIDDLES = {1: 0.5, 5: 3, 10: 5.5, 100: 50}  # by the top of the scale


def find_side_column(table: Table) -> str | None:
    """A column whose name and values both say that it holds sides."""
    for column in table.columns:
        if fold(column) in SIDE_COLUMNS:
            try:
                if len(set(read_sides(table.columns[column], column)) - {None}) > 1:
                    return column
            except KpaError:
                continue
    return None


def read_sides(values: Sequence[str], column: str) -> list[str | None]:
    """Numbers are positive above the middle of their scale and negative below; words name their own sides.

    A blank, or the middle itself, gives None.
    """
    cells = [fold(value) for value in values]
    try:
        numbers = {cell: _number(cell) for cell in set(cells) if cell}
    except ValueError:
        if len(set(cells) - {""}) > MAX_NAMED_SIDES:
            raise KpaError(
                f"Column {column!r} holds neither ratings nor at most {MAX_NAMED_SIDES} stances. "
                "Name another with --side-column, or use --split-by."
            ) from None
        return [cell or None for cell in cells]
    low, high = min(numbers.values(), default=0), max(numbers.values(), default=0)
    middle = 0 if low < 0 else next((at for top, at in _SCALE_MIDDLES.items() if high <= top), (low + high) / 2)
    sides = {cell: POSITIVE if number > middle else NEGATIVE for cell, number in numbers.items() if number != middle}
    return [sides.get(cell) for cell in cells]


def _number(cell: str) -> float:
    """Also reads "4,5", "4/5" and "4 stars"."""
    number = float(cell.replace(",", ".").replace("/", " ").split()[0] if cell.strip("/") else cell)
    if not math.isfinite(number):
        raise ValueError(cell)
    return number
