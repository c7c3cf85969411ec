"""A workbook's sheets in any format: their merged cells, and which one holds the comments."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kpa.errors import KpaError
from kpa.tables.advice import by_flag, warn
from kpa.tables.grid import find_header, to_table
from kpa.tables.prose import has_phrases, has_sentences, is_open, is_worded
from kpa.tables.rows import MAX_TITLE_ROWS, SAMPLE_ROWS, Row
from kpa.tables.table import Table, fold, listed

_NAMED_WEIGHT = 10  # a sheet with a column such as "comment" wins over one with up to this many times its rows


class Merge(NamedTuple):
    """A cell that reaches down from one line to another, in the column at `place`."""

    place: int
    first_line: int
    last_line: int


class Sheet(NamedTuple):
    """The rows of a sheet that hold anything."""

    name: str
    rows: list[Row]
    merges: Sequence[Merge] = ()
    visible: bool = True


def read_sheets(sheets: Sequence[Sheet], text_column: str | None, wanted: str | int | None) -> Table:
    """The table of the sheet that `wanted` names or numbers from 1, or else of the likeliest visible one."""
    candidates = [sheet for sheet in sheets if sheet.visible and sheet.rows]
    if wanted is not None:
        chosen = _named(sheets, wanted)
    elif not candidates:
        raise KpaError("it is empty.")
    else:
        chosen = _likeliest(candidates, text_column)
        if others := [sheet.name for sheet in candidates if sheet is not chosen]:
            way_out = by_flag("Choose with --sheet.", "To read another, save it as a file of its own.")
            warn(f"Only the sheet {chosen.name!r} is read, not {listed(others)}. {way_out}")
    if not chosen.rows:
        raise KpaError(f"its sheet {chosen.name!r} is empty. Name another with --sheet.")
    return to_table(_unmerged(chosen, text_column), text_column)


def _named(sheets: Sequence[Sheet], wanted: str | int) -> Sheet:
    by_name = [sheet for sheet in sheets if isinstance(wanted, str) and fold(sheet.name) == fold(wanted)]
    visible = (sheet for sheet in sheets if sheet.visible)
    by_number = [sheet for number, sheet in enumerate(visible, start=1) if str(number) == str(wanted)]
    if not by_name + by_number:
        raise KpaError(f"it has no sheet {wanted!r}. The sheets are: {listed(sheet.name for sheet in sheets)}.")
    return (by_name + by_number)[0]


def _likeliest(sheets: list[Sheet], text_column: str | None) -> Sheet:
    headers = {sheet.name: find_header(sheet.rows, None) or Row(0, []) for sheet in sheets}
    named = {name: header.holds_usual_name() for name, header in headers.items()}
    has_comments = {sheet.name: named[sheet.name] or any(map(is_open, _columns(sheet))) for sheet in sheets}
    of_figures = {
        sheet.name
        for sheet in sheets
        if not (has_comments[sheet.name] or headers[sheet.name].holds(text_column))
        if not any(map(is_worded, _columns(sheet)[1:]))
    }

    def is_pivot(other: Sheet, data: Sheet) -> bool:
        """Its header too is found down a column of another sheet."""
        return other.name in of_figures and has_comments[data.name] and len(other.rows) < len(data.rows)

    def merit(sheet: Sheet) -> tuple[bool, bool, bool, int]:
        others = (other for other in sheets if other is not sheet and not is_pivot(other, sheet))
        is_data = not _is_codebook(sheet, (headers[other.name] for other in others))
        if any(row.holds(text_column) for row in sheet.rows[: MAX_TITLE_ROWS + 2]):
            return True, is_data, True, 0  # of several, the first
        return False, is_data, has_comments[sheet.name], len(sheet.rows) * (_NAMED_WEIGHT if named[sheet.name] else 1)

    return max(sheets, key=merit)


def _is_codebook(sheet: Sheet, other_headers: Iterable[Row]) -> bool:
    """A codebook lists, down one of its columns, the names of another sheet's."""
    columns = [set(map(fold, cells)) for cells in _columns(sheet)]
    names = ({fold(header.cells[place]) for place in header.filled()} for header in other_headers)
    return any(len(some & column) > max(1, len(some) / 2) for some in names for column in columns)


def _columns(sheet: Sheet) -> list[list[str]]:
    sample = sheet.rows[:SAMPLE_ROWS]
    places = set().union(*(row.filled() for row in sample))
    return [[cell for row in sample if (cell := row.cell(place)).strip()] for place in sorted(places)]


def _holds_comments(sheet: Sheet, place: int, cells: list[str], text_column: str | None) -> bool:
    """By its name or its `cells`. Beside named comments that are not merged, long labels are no comments."""
    header, merged = find_header(sheet.rows, text_column) or Row(0, []), {merge.place for merge in sheet.merges}
    names = {at: Row(0, [header.cell(at)]) for at in header.filled()}
    named = {at for at, name in names.items() if name.holds(text_column) or name.holds_usual_name()}
    if place in named or (is_open(cells) and (has_sentences(cells) or named <= merged)):
        return True
    own = [cell for row in sheet.rows[:SAMPLE_ROWS] if (cell := row.cell(place)).strip()]
    opened = [other for other in _columns(sheet) if is_open(other) and has_phrases(other)]
    return has_sentences(own) and opened == [own]


def _unmerged(sheet: Sheet, text_column: str | None) -> list[Row]:
    """A merged cell's value is on each of its rows, except that a comment stays on one, to be counted once."""
    rows = {row.line: row for row in sheet.rows}
    for place in {merge.place for merge in sheet.merges}:
        spread = {
            line: merge.first_line
            for merge in sheet.merges
            if merge.place == place and merge.first_line in rows
            for line in range(merge.first_line + 1, min(merge.last_line, sheet.rows[-1].line) + 1)
            if line in rows
        }
        column = {line: cell for line in rows if (cell := rows[spread.get(line, line)].cell(place)).strip()}
        cells = list(column.values())[:SAMPLE_ROWS]
        if spread and _holds_comments(sheet, place, cells, text_column):
            spread = {line: first for line, first in spread.items() if first == min(column)}  # only its name
        for line in spread.keys() & column.keys():
            cells = rows[line].cells
            rows[line] = Row(line, [*map(rows[line].cell, range(place)), column[line], *cells[place + 1 :]])
    return list(rows.values())
