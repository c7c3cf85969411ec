"""From rows of cells, as a CSV file or a sheet holds them, to named columns."""

import logging
import re
from collections.abc import Sequence
from itertools import count

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.exports import Header, export_header
from kpa.tables.headers import names_comments, row_of_names
from kpa.tables.rows import SAMPLE_ROWS, Row, likeness
from kpa.tables.table import Table, fold, unique_names
from kpa.tables.titles import rival_names

logger = logging.getLogger(__name__)

NO_HEADER = (
    "no row looks like column names. Add a header, or give --text-column the name of the comments' column or, "
    "if it has none, its place, as in 'column 2'."
)
_SHOWN = 60  # characters of a row in a message
_WAY_OUT = "If that is wrong, start the file with a line of column names, or give one of them to --text-column."


def find_header(rows: Sequence[Row], text_column: str | None) -> Row | None:
    """The row of column names, which may lie below a title or the details of an export."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    export = export_header(sample)
    return export.rows[0] if export else row_of_names(sample, text_column)


def is_place(name: str | None) -> bool:
    """Whether a name is one that an unnamed column gets."""
    return bool(re.fullmatch(r"column \d+", fold(name or "")))


def to_table(rows: Sequence[Row], text_column: str | None) -> Table:
    """The columns below the header. A column with neither a name nor a value is left out."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    header = export_header(sample) or _plain_header(sample, text_column)
    if above := [row for row in sample if header.rows and row.line < header.rows[0].line]:
        logger.warning(
            "The column names are on line %d, so the %d row(s) above, from line %d (%r), are left out. %s",
            *(header.rows[0].line, len(above), above[0].line, _text(above[0]), _WAY_OUT),
        )
    body = [row for row in rows if not header.rows or row.line > header.rows[-1].line]
    names, questions = Row(0, list(header.names)), Row(0, list(header.questions))
    places = sorted(_places_in_use(names, body))
    limits.check_shape(len(body), len(places))
    named = dict(zip(unique_names(names.cell(p).strip() or f"column {p + 1}" for p in places), places, strict=True))
    return Table(
        {name: [row.cell(place) for row in body] for name, place in named.items()},
        {name: question for name, place in named.items() if (question := " ".join(questions.cell(place).split()))},
        [row.line for row in body],
    )


def _places_in_use(names: Row, body: Sequence[Row]) -> set[int]:
    places = names.filled()
    first_unnamed = next(place for place in count() if place not in places)
    return places.union(*(row.filled() for row in body if len(row.cells) > first_unnamed))


def _plain_header(sample: Sequence[Row], text_column: str | None) -> Header:
    row = row_of_names(sample, text_column)
    if row is None:
        if is_place(text_column):
            return Header([], [])
        raise KpaError(NO_HEADER)
    if row.holds(text_column):
        return Header([row], row.cells)
    usual, places = names_comments(row, sample), set().union(*(other.filled() for other in sample))
    if not usual and places != {0} and likeness(row, sample) > 0:
        logger.warning(
            "No row looks like column names, so all are read as data, in 'column 1', 'column 2' and so on. "
            "If line %d does hold the names, give one of them to --text-column.",
            row.line,
        )
        return Header([], [])
    if rival := rival_names(row, sample):
        logger.warning(
            "Line %d is read as data, though %r may be the column names and line %d a title. "
            "If so, delete the lines above the names, or give one of the names to --text-column.",
            *(rival.line, _text(rival), row.line),
        )
    elif not usual and len(places) == 1:
        logger.warning("Line %d, %r, is read as the name of the only column. %s", row.line, _text(row), _WAY_OUT)
    return Header([row], row.cells)


def _text(row: Row) -> str:
    return ", ".join(row.cells[place].strip() for place in sorted(row.filled()))[:_SHOWN]
