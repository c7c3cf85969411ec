"""CSV and its relatives, and plain text with a comment on each line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.advice import warn
from kpa.tables.grid import find_header, is_place, no_header, to_table
from kpa.tables.rows import MOST, SAMPLE_ROWS, Row, likeness_to_data, shape
from kpa.tables.table import PLAIN_COLUMN, Table

_SEPARATORS = "\t;,|"  # a tie goes to the first, since prose is full of commas
_TIME_STAMP = re.compile(r"[\[(]\d\d?:\d\d|\d\d?:\d\d(?::\d\d|\.\d{3})|.{1,40}(?:  |\t)\d\d?(?::\d\d)+\s*$")
_NO_SEPARATOR = "\x1f"  # a single column is split at this, so that its commas stay
_TABLE_EVENNESS = 0.9  # what it takes for a file that may be plain text to pass as a table
_LABEL_WORDS = 3  # in a name or a group beside the comment


@dataclass(frozen=True)
class _Layout:
    """How a file looks when it is split at one separator."""

    separator: str
    header: Row
    named: bool  # the header holds the text column
    spaced: bool  # in the header, a space follows each separator
    evenness: float  # the share of the other rows that are as wide as the header
    ragged: bool = False  # the header is unmistakable, so narrower rows only leave out their empty cells


def read_delimited(text: str, text_column: str | None) -> Table:
    """The columns of a file that has a header."""
    lines = _lines(text)
    layout = _best_layout(lines, text_column)
    if layout is None and any(_splits_evenly(lines, separator) for separator in _SEPARATORS):
        raise no_header()
    return _table(lines, layout, text_column)


def read_lines(text: str, text_column: str | None) -> Table:
    """One comment for each line, unless the text is plainly a table."""
    lines = _lines(text)
    layout = _best_layout(lines, text_column)
    first = Row(1, [lines[0].strip('"\n')])
    if layout and (layout.named or _is_plainly_table(layout)):
        return _table(lines, layout, text_column)
    if first.holds(text_column) or first.holds_usual_name():
        return _table(lines, None, text_column)
    texts = [line.removesuffix("\n") for line in lines if line.strip()]
    if sum(bool(_TIME_STAMP.match(text)) for text in texts) > max(1, len(texts) / 5):
        warn(
            "This looks like a transcript, whose names and time stamps would count as comments. "
            "Save it as CSV, with a row for each turn, and the speaker and the time in columns of their own."
        )
    return Table({PLAIN_COLUMN: texts})


def _lines(text: str) -> list[str]:
    lines = [line + "\n" for line in text.rstrip("\n").split("\n")]
    # Excel's `sep=;` line and a Markdown fence are blanked, so that line numbers stay true.
    if lines[0].startswith("```") and lines[-1].strip() == "```":
        lines[0] = lines[-1] = "\n"
    if lines[0].strip('"\n')[:-1].lower() == "sep=":
        lines[0] = "\n"
    return lines


def _is_plainly_table(layout: _Layout) -> bool:
    if layout.ragged:
        return True
    if layout.header.holds_usual_name():
        return layout.evenness > MOST
    return layout.evenness >= _TABLE_EVENNESS and not layout.spaced


def _best_layout(lines: list[str], text_column: str | None) -> _Layout | None:
    """The likeliest way to split the lines; None for a single column."""
    layouts = filter(None, (_layout(lines, separator, text_column) for separator in _SEPARATORS))
    return max(layouts, key=lambda layout: (layout.named, layout.evenness), default=None)


def _sample(lines: list[str], separator: str) -> list[Row]:
    return list(islice(_rows(lines, separator, spaced=True, strict=False), SAMPLE_ROWS))


def _splits_evenly(lines: list[str], separator: str) -> bool:
    widths = {len(row.cells) for row in _sample(lines, separator)}
    return len(widths) == 1 and widths != {1}


def _layout(lines: list[str], separator: str, text_column: str | None) -> _Layout | None:
    sample = _sample(lines, separator)
    header = find_header(sample, text_column)
    if header is None and is_place(text_column) and _splits_evenly(lines, separator):
        return _Layout(separator, sample[0], named=True, spaced=False, evenness=1)
    if header is None or len(header.cells) == 1:
        return None
    line = lines[header.line - 1]
    below = [row for row in sample if row.line > header.line]
    stands_out = likeness_to_data(header, below) < 0
    widths = Counter(len(row.cells) for row in (below if stands_out else sample) if row != header)
    evenness = widths[len(header.cells)] / max(1, widths.total())
    spaced = line.count(separator + " ") == line.count(separator)
    is_prose = spaced and widths[1] > MOST * widths.total()  # a question, or "Feedback; it takes weeks"
    is_sure = header.holds(text_column) or (header.holds_usual_name() and (header == sample[0] or not is_prose))
    # Below a line of one cell, this may be no header but a comment with a comma in it.
    is_comment = len(sample[0].cells) == 1 and (spaced or evenness <= MOST)
    # Or the first comment of all, straight below the name of the only column.
    is_first = not stands_out and any(_names_one_column(row) for row in sample if row.line == header.line - 1)
    if not is_sure and (is_prose or is_comment or is_first):
        return None
    # Comments hardly ever hold tabs. With another separator, it takes a name above a column of ids.
    names = header if separator == "\t" else Row(header.line, header.cells[:1])
    ragged = header == sample[0] and max(widths, default=0) == len(header.cells) and likeness_to_data(names, below) < -1
    return _Layout(separator, header, header.holds(text_column), spaced, evenness, ragged)


def _names_one_column(row: Row) -> bool:
    return len(row.cells) == 1 and (row.holds_usual_name() or row.cells[0].rstrip().endswith("?"))


def _table(lines: list[str], layout: _Layout | None, text_column: str | None) -> Table:
    separator, spaced = (layout.separator, layout.spaced) if layout else (_NO_SEPARATOR, False)
    rows = []
    for row in _rows(lines, separator, spaced=spaced, strict=True):
        rows.append(row if layout else Row(row.line, [separator.join(row.cells)]))
        limits.check_rows(len(rows) - 1)
    if layout:
        rows = [part for row in rows for part in _freed_from_stray_quotes(row, lines, layout)]
        _check_widths(rows, layout)
        rows = [row for row in rows if row.cells != [""]]
    else:
        _check_single_column(rows, lines)
    table = to_table(rows, text_column)
    # A spreadsheet shows a row of several lines as one.
    breaks = accumulate(map(Row.line_breaks, rows), initial=0)
    numbers = {row.line: row.line - above for row, above in zip(rows, breaks, strict=False)}
    return replace(table, row_numbers=[numbers[line] for line in table.row_numbers])


def _rows(lines: list[str], separator: str, *, spaced: bool, strict: bool) -> Iterator[Row]:
    """The rows that hold anything. A lone `""` is one: it is how a single column writes an empty cell."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=strict)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            cells = _split_as_typed(lines[start], separator, start + 1, alone=reader.line_num == start + 1)
        if any(map(str.strip, cells)) or lines[start] == '""\n':
            yield Row(start + 1, cells)


def _split_as_typed(line: str, separator: str, number: int, *, alone: bool) -> list[str]:
    """A line such as `7,"Free" parking is not`, whose quotes are part of the text."""
    cells = line.removesuffix("\n").split(separator)
    if not alone or any(cell.count('"') % 2 for cell in cells):
        raise KpaError(
            f'a quote in the row on line {number} is not closed properly. Close it, and write "" for a '
            "quote inside a quoted cell."
        )
    return cells


def _freed_from_stray_quotes(row: Row, lines: list[str], layout: _Layout) -> list[Row]:
    """A quote that starts one comment and another that ends a later one make a valid cell of all rows between."""
    breaks = row.line_breaks()
    if not breaks:
        return [row]
    numbers = range(row.line, row.line + breaks + 1)
    typed = [Row(n, lines[n - 1].removesuffix("\n").split(layout.separator)) for n in numbers if lines[n - 1].strip()]
    width, tabbed = len(layout.header.cells), layout.separator == "\t"
    if len(typed) < 2 or any(len(part.cells) < width for part in typed):
        return [row]
    shapes = ({shape(part.cells[end]) for part in typed} for end in (0, -1))
    alike = any(len(found) == 1 and found != {None} for found in shapes)
    # Comments hold commas but hardly ever tabs, and many programs write tabs with no quoting.
    if tabbed and alike and all(len(part.cells) == width for part in typed):
        return typed
    # In a sentence a space follows a comma, and between cells none does.
    bare = all(sum(not cell.startswith(" ") for cell in part.cells[1:]) >= width - 1 for part in typed)
    labelled = any(all(len(part.cells[end].split()) <= _LABEL_WORDS for part in typed) for end in (0, -1))
    if tabbed or alike or (bare and labelled):
        _warn_of_joined([row])
    return [row]


def _check_single_column(rows: list[Row], lines: list[str]) -> None:
    """Any line could be a row here, so quotes around several are trusted only if a program wrote them."""
    joined = [row for row in rows if re.search(r"\n(?![-*•] )", row.cells[0].strip())]  # bullets are one answer
    if joined and not _is_quoted_by_rule([row for row in rows if not row.line_breaks()], lines):
        _warn_of_joined(joined)


def _is_quoted_by_rule(rows: list[Row], lines: list[str]) -> bool:
    """A program quotes every cell, or every one that holds its separator or a quote. A person doesn't."""
    marked = ([row for row in rows if mark in row.cells[0]] for mark in ("", ",", ";", '"'))
    return any(some and all(lines[row.line - 1] != row.cells[0] + "\n" for row in some) for some in marked)


def _warn_of_joined(rows: list[Row]) -> None:
    more = f", as in {len(rows) - 1} more place(s), the next on line {rows[1].line}" if rows[1:] else ""
    warn(
        f"Lines {rows[0].line} to {rows[0].line + rows[0].line_breaks()} may be separate rows, but quotes join them "
        f"into one{more}. If that is wrong, remove the quotes."
    )


def _check_widths(rows: list[Row], layout: _Layout) -> None:
    width = len(layout.header.cells)
    named_width = max(layout.header.filled()) + 1
    body = [row for row in rows if row.line > layout.header.line]
    for row in body:
        if any(map(str.strip, row.cells[width:])):
            raise KpaError(
                f"line {row.line} has {len(row.cells)} cells, but the header on line {layout.header.line} "
                f"has {width}. Put quotes around text that holds {layout.separator!r}, or delete any title lines."
            )
    if short := [row.line for row in body if len(row.cells) < named_width]:
        warn(
            f"{len(short)} row(s) have fewer cells than the header, the first on line {short[0]}; the rest of each is "
            "read as empty. Text with a line break needs quotes around it."
        )
