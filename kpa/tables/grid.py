"""From rows of cells, as a CSV file or a sheet holds them, to named columns."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kpa.errors import KpaError
from kpa.tables.table import USUAL_TEXT_NAMES, fold, unique_names

logger = logging.getLogger(__name__)

NO_HEADER = "no row looks like column names. Add a header, or name a column with --text-column."
SAMPLE_ROWS = 300
_MAX_TITLE_ROWS = 50


class Row(NamedTuple):
    """The cells of a row, and the line of the file that it starts on, from 1."""

    line: int
    cells: list[str]

    def filled(self) -> set[int]:
        return {place for place, cell in enumerate(self.cells) if cell.strip()}

    def holds(self, name: str | None) -> bool:
        return name is not None and fold(name) in map(fold, self.cells)

    def holds_usual_name(self) -> bool:
        return not USUAL_TEXT_NAMES.isdisjoint(map(fold, self.cells))


def find_header(rows: Sequence[Row], text_column: str | None) -> Row | None:
    """The row of column names, which may lie below a title or the details of an export."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    top = sample[:_MAX_TITLE_ROWS]
    uses = Counter(place for row in sample for place in row.filled())
    # A header names every column in regular use, except an index in the first.
    regular = {place for place, count in uses.items() if place and count > len(sample) / 2}
    if named := [row for row in top if row.holds(text_column)]:
        return next((row for row in named if regular <= row.filled()), named[0])
    if len(uses) > 1:
        top = [row for row in top if _could_be_header(row, regular)]
    # A usual name such as "comment" marks the header, unless it may be an answer among others.
    lines = {row.line for row in sample if not row.cells[0].startswith("# ")}
    set_apart = (row for row in top if row.line - 1 not in lines and row.holds_usual_name())
    return next(set_apart, top[0] if top else None)


def to_columns(rows: Sequence[Row], text_column: str | None) -> dict[str, list[str]]:
    """The columns below the header. A column with neither a name nor a value is left out."""
    header = find_header(rows, text_column)
    if header is None:
        raise KpaError(NO_HEADER)
    if rows[0] != header:
        logger.warning("The column names are on line %d; what stands above them is left out.", header.line)
    body = [row.cells for row in rows if row.line > header.line]
    names, columns = [], []
    for place in range(max(map(len, [header.cells, *body]))):
        name = header.cells[place].strip() if place < len(header.cells) else ""
        cells = [row[place] if place < len(row) else "" for row in body]
        if name or any(cell.strip() for cell in cells):
            names.append(name or f"column {place + 1}")
            columns.append(cells)
    return dict(zip(unique_names(names), columns, strict=True))


def _could_be_header(row: Row, regular: set[int]) -> bool:
    filled = row.filled()
    worded = sum(any(map(str.isalpha, cell)) for cell in row.cells)
    complete = regular <= filled or (len(filled) == len(row.cells) and row.holds_usual_name())
    return complete and filled != {0} and worded > len(filled) / 2
