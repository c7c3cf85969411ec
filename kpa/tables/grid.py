"""From rows of cells, as a CSV file or a sheet holds them, to named columns."""

import re
from collections.abc import Sequence
from itertools import count

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.advice import by_flag, warn
from kpa.tables.exports import Header, export_header
from kpa.tables.headers import names_comments, row_of_names
from kpa.tables.rows import SAMPLE_ROWS, Row, likeness
from kpa.tables.table import Table, fold, unique_names
from kpa.tables.titles import rival_names

_SHOWN = 60  # characters of a row in a message


def find_header(rows: Sequence[Row], text_column: str | None) -> Row | None:
    """The row of column names, which may lie below a title or the details of an export."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    export = export_header(sample)
    return export.rows[0] if export else row_of_names(sample, text_column)


def no_header() -> KpaError:
    flag = ", or give --text-column the name of the comments' column or, if it has none, its place, as in 'column 2'"
    return KpaError(f"no row looks like column names. Add a header{by_flag(flag)}.")


def is_place(name: str | None) -> bool:
    """Whether a name is one that an unnamed column gets."""
    return bool(re.fullmatch(r"column \d+", fold(name or "")))


def to_table(rows: Sequence[Row], text_column: str | None) -> Table:
    """The columns below the header. A column with neither a name nor a value is left out."""
    sample = [row for row in rows[:SAMPLE_ROWS] if row.filled()]
    header = export_header(sample) or _plain_header(sample, text_column)
    if header.is_guess:
        warn(
            f"Line {header.rows[-1].line} is read as the survey's questions. If it holds answers, move it further down."
        )
    if above := [row for row in sample if header.rows and row.line < header.rows[0].line]:
        _doubt(
            f"The column names are on line {header.rows[0].line}, so the {len(above)} row(s) above, "
            f"from line {above[0].line} ({_text(above[0])!r}), are left out."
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
        raise no_header()
    if row.holds(text_column):
        return Header([row], row.cells)
    usual, places = names_comments(row, sample), set().union(*(other.filled() for other in sample))
    if not usual and places != {0} and likeness(row, sample) > 0:
        way_out = by_flag("give one of them to --text-column", "call the column of texts 'text'")
        warn(
            "No row looks like column names, so all are read as data, in 'column 1', 'column 2' and so on. "
            f"If line {row.line} does hold the names, {way_out}."
        )
        return Header([], [])
    if rival := rival_names(row, sample):
        warn(
            f"Line {rival.line} is read as data, though {_text(rival)!r} may be the column names and line {row.line} a "
            f"title. If so, delete the lines above the names{by_flag(', or give one of the names to --text-column')}."
        )
    elif not usual and len(places) == 1:
        _doubt(f"Line {row.line}, {_text(row)!r}, is read as the name of the only column.")
    return Header([row], row.cells)


def _doubt(reading: str) -> None:
    flag = by_flag(", or give one of them to --text-column")
    warn(f"{reading} If that is wrong, start the file with a line of column names{flag}.")


def _text(row: Row) -> str:
    return ", ".join(row.cells[place].strip() for place in sorted(row.filled()))[:_SHOWN]
