"""From rows of cells, as a CSV file or a sheet holds them, to named columns."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import count

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.exports import Header, export_header
from kpa.tables.rows import MAX_TITLE_ROWS, SAMPLE_ROWS, Row, likeness_to_data
from kpa.tables.table import Table, unique_names

logger = logging.getLogger(__name__)

NO_HEADER = "no row looks like column names. Add a header, or name a column with --text-column."


def find_header(rows: Sequence[Row], text_column: str | None) -> Row | None:
    """The row of column names, which may lie below a title or the details of an export."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    if export := export_header(sample):
        return export.rows[0]
    top = sample[: MAX_TITLE_ROWS + 1]
    uses = Counter(place for row in sample for place in row.filled())
    # A header names every column in regular use, except an index in the first.
    regular = {place for place, used in uses.items() if place and used > len(sample) / 2}
    if named := [row for row in top if row.holds(text_column)]:
        return next((row for row in named if regular <= row.filled()), named[0])
    if len(uses) > 1:
        top = [row for row in top if _could_be_header(row, regular)]
    # A usual name such as "comment" marks the header, unless it may be an answer among others.
    lines = {row.line for row in sample if not row.cells[0].startswith("# ")}
    set_apart = (row for row in top if row.line - 1 not in lines and row.holds_usual_name())
    return next(set_apart, top[0] if top else None)


def to_table(rows: Sequence[Row], text_column: str | None) -> Table:
    """The columns below the header. A column with neither a name nor a value is left out."""
    header = export_header([row for row in rows[:SAMPLE_ROWS] if row.filled()]) or _plain_header(rows, text_column)
    if header.rows and rows[0] != header.rows[0]:
        logger.warning("The column names are on line %d; what stands above them is left out.", header.rows[0].line)
    body = [row for row in rows if not header.rows or row.line > header.rows[-1].line]
    names, questions = Row(0, list(header.names)), Row(0, list(header.questions))
    places = sorted(_places_in_use(names, body))
    limits.check_shape(len(body), len(places))
    named = dict(zip(unique_names(names.cell(p).strip() or f"column {p + 1}" for p in places), places, strict=True))
    return Table(
        {name: [row.cell(place) for row in body] for name, place in named.items()},
        {name: question for name, place in named.items() if (question := " ".join(questions.cell(place).split()))},
    )


def _places_in_use(names: Row, body: Sequence[Row]) -> set[int]:
    places = names.filled()
    first_unnamed = next(place for place in count() if place not in places)
    return places.union(*(row.filled() for row in body if len(row.cells) > first_unnamed))


def _plain_header(rows: Sequence[Row], text_column: str | None) -> Header:
    row = find_header(rows, text_column)
    if row is None:
        raise KpaError(NO_HEADER)
    if not (row.holds(text_column) or row.holds_usual_name()):
        if all(len(other.cells) == 1 for other in rows[:SAMPLE_ROWS]):
            logger.warning("The first line, %.60r, is read as the name of the only column.", row.cells[0])
        elif likeness_to_data(row, [other for other in rows[:SAMPLE_ROWS] if other.line > row.line]) > 0:
            logger.warning(
                "No row looks like column names, so all are read as data, in 'column 1', 'column 2' and so on. "
                "If line %d does hold the names, give one of them to --text-column.",
                row.line,
            )
            return Header([], [])
    return Header([row], row.cells)


def _could_be_header(row: Row, regular: set[int]) -> bool:
    filled = row.filled()
    worded = sum(any(map(str.isalpha, cell)) for cell in row.cells)
    complete = regular <= filled or (len(filled) == len(row.cells) and row.holds_usual_name())
    return complete and filled != {0} and worded > len(filled) / 2
