"""Telling the row of column names from the titles above it and the data below."""

from collections import Counter
from collections.abc import Sequence

from kpa.tables.rows import MAX_TITLE_ROWS, Row, likeness, likeness_to_data
from kpa.tables.table import USUAL_TEXT_NAMES, fold
from kpa.tables.titles import below_title


def row_of_names(sample: Sequence[Row], text_column: str | None) -> Row | None:
    """The likeliest header among a file's first filled rows, which may itself be data if the file has none."""
    header = _likeliest(sample, text_column)
    return below_title(header, sample) if header and not header.holds(text_column) else header


def _likeliest(sample: Sequence[Row], text_column: str | None) -> Row | None:
    top = sample[: MAX_TITLE_ROWS + 1]
    uses = Counter(place for row in sample for place in row.filled())
    # A header mostly names every column in regular use, except an index in the first.
    regular = {place for place, used in uses.items() if place and used > len(sample) / 2}
    if named := [row for row in top if row.holds(text_column)]:
        return next((row for row in named if regular <= row.filled()), named[0])
    if len(uses) == 1:
        return _below_titles(top, sample)
    worded = [row for row in top if row.filled() != {0} and _is_worded(row)]
    header = _below_titles([row for row in worded if _is_complete(row, regular)], sample)
    if header and names_comments(header, sample):
        return header
    above = [row for row in worded if len(row.filled()) > 1 and (header is None or row.line < header.line)]
    partial = _below_titles(above, sample)
    if partial is None or likeness(partial, sample) >= 0:
        return header
    if header is None:
        return partial
    # Names that leave a column out are the header if data follows them.
    following = sum(likeness(row, sample) for row in [*above, header] if row.line > partial.line)
    return partial if following > 0 or (following == 0 and not _ends_titles(partial, sample)) else header


def names_comments(row: Row, sample: Sequence[Row]) -> bool:
    """Whether it holds a name such as "Feedback" that is not also one of the options below it."""
    usual = Row(row.line, [cell if fold(cell) in USUAL_TEXT_NAMES else "" for cell in row.cells])
    return bool(usual.filled()) and likeness(usual, sample) <= 0


def _below_titles(candidates: Sequence[Row], sample: Sequence[Row]) -> Row | None:
    """The first candidate, unless a later one shows it to be a title."""
    before = dict(zip((row.line for row in sample[1:]), sample, strict=False))
    for number, row in enumerate(candidates):
        usual = row.holds_usual_name()
        set_apart = row.line not in before or _ends_titles(before[row.line], sample)
        if not (usual or (set_apart and number and len(row.filled()) > 1)):
            continue
        others = [*candidates[1:number], *(other for other in sample if other.line > row.line)]
        own = likeness_to_data(row, others)
        if own > 1:
            break
        if own > (0 if usual else -len(row.filled())):
            continue
        above = [likeness_to_data(other, others) for other in candidates[:number]]
        if above and above[0] < 0 and sum(above[1:]) > 1:
            break  # names, then data: this row is an answer among others
        if (usual and set_apart) or own < min(above, default=0):
            return row
    return candidates[0] if candidates else None


def _ends_titles(row: Row, sample: Sequence[Row]) -> bool:
    """Whether it is a remark or a detail such as `Exported:,3 May`, or has a gap below it."""
    first = row.cells[min(row.filled())].strip()
    is_detail = first.endswith(":") and not row.holds_usual_name()
    return first.startswith("# ") or is_detail or all(other.line != row.line + 1 for other in sample)


def _is_worded(row: Row) -> bool:
    return sum(any(map(str.isalpha, cell)) for cell in row.cells) > len(row.filled()) / 2


def _is_complete(row: Row, regular: set[int]) -> bool:
    return regular <= row.filled() or (len(row.filled()) == len(row.cells) and row.holds_usual_name())
