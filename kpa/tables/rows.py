"""Rows of cells as a CSV file or a sheet holds them, and whether one reads as names or as data."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kpa.tables.prose import is_prose
from kpa.tables.table import USUAL_TEXT_NAMES, fold

SAMPLE_ROWS = 300
MAX_TITLE_ROWS = 50
MOST = 0.5

_DIGITS = re.compile(r"\d+")


class Row(NamedTuple):
    """The cells of a row, and the line of the file that it starts on, from 1."""

    line: int
    cells: list[str]

    def filled(self) -> set[int]:
        return {place for place, cell in enumerate(self.cells) if cell.strip()}

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def line_breaks(self) -> int:
        return "".join(self.cells).count("\n")

    def holds(self, name: str | None) -> bool:
        return name is not None and fold(name) in map(fold, self.cells)

    def holds_usual_name(self) -> bool:
        return not USUAL_TEXT_NAMES.isdisjoint(map(fold, self.cells))


def shape(cell: str) -> str | None:
    """What ids, dates or numbers of one kind have in common: `R_0` for `R_17`. None for a cell with no digit."""
    return _DIGITS.sub("0", cell.strip()) if _DIGITS.search(cell) else None


def likeness(row: Row, sample: Sequence[Row]) -> int:
    """How like the rows of `sample` below it a row is."""
    return likeness_to_data(row, [other for other in sample if other.line > row.line])


def likeness_to_data(row: Row, below: Sequence[Row]) -> int:
    """Above 0 if its cells mostly fit in with those below them, and below 0 if they stand out as names do."""
    others = [other for other in below[:SAMPLE_ROWS] if other.cells != row.cells]
    columns = {place: [cell for other in others if (cell := other.cell(place).strip())] for place in row.filled()}
    return sum(_fit(row.cells[place].strip(), cells) for place, cells in columns.items() if len(cells) > 1)


def _fit(cell: str, column: list[str]) -> int:
    usual_shape, count = Counter(map(shape, column)).most_common(1)[0]
    if usual_shape and count > MOST * len(column):
        return 1 if shape(cell) == usual_shape else -2  # the surest sign of a name
    if len(set(column)) <= MOST * len(column):
        # An option's column may hold nothing but its own name, which tells nothing.
        return int(len(set(column)) > 1) if cell in column else -1
    if is_prose(column):
        if cell.endswith(("?", ":")) or len(cell.split()) == 1:
            return -1
        return int(cell.endswith((".", "!")))
    return 0
