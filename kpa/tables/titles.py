"""Noticing that the likeliest header may be a title, with the true names a little below it."""

from collections.abc import Sequence
from itertools import pairwise

from kpa.tables.rows import Row, likeness
from kpa.tables.table import USUAL_TEXT_NAMES, fold

_KNOWN_NAMES = USUAL_TEXT_NAMES | {"id", "name", "date", "respondent", "code", "label", "suggestion", "verbatim"}
_NOTE_ROWS = 10
_NAME_WORDS = 3


def rival_names(header: Row, sample: Sequence[Row]) -> Row | None:
    """The row below `header` that may hold the column names instead."""
    known, gaps = _known_names(header, sample), _below_gaps(sample)
    may_be_title = known < 2 and not "".join(header.cells).islower()
    rivals = []
    for number, row in enumerate([row for row in sample if row.line > header.line][:_NOTE_ROWS]):
        own, width = likeness(row, sample), len(row.filled())
        if own > 0 and width > 1:
            break  # the data has begun
        # Gaps all through a file are empty answers, or its spacing.
        set_apart = own <= 0 and row.line in gaps and max(gaps) <= row.line + 2
        if (
            (own <= 0 and _known_names(row, sample) >= max(1, known))
            or (may_be_title and _reads_as_names(row) and (set_apart or own <= -width < -1))
            or (number == 0 and not header.holds_usual_name() and own < -width < -1)
        ):
            rivals.append(row)
    return max(rivals, key=lambda row: (_known_names(row, sample), row.line in gaps), default=None)


def below_title(header: Row, sample: Sequence[Row]) -> Row:
    """Its rival, if that follows a gap, has more names such as `id`, and has nothing above it that may be data."""
    rival = rival_names(header, sample)
    if (
        not rival
        or rival.line not in _below_gaps(sample)
        or _known_names(rival, sample) <= _known_names(header, sample)
    ):
        return header
    return rival if all(likeness(row, sample) < -1 for row in sample if header.line < row.line < rival.line) else header


def _known_names(row: Row, sample: Sequence[Row]) -> int:
    """How many of its cells are names such as `id`, and not options that others chose too."""
    return sum(
        fold(cell) in _KNOWN_NAMES and all(other.cell(place) != cell for other in sample if other.line > row.line)
        for place, cell in enumerate(row.cells)
    )


def _below_gaps(sample: Sequence[Row]) -> set[int]:
    return {row.line for above, row in pairwise(sample) if row.line > above.line + above.line_breaks() + 1}


def _reads_as_names(row: Row) -> bool:
    cells = [row.cells[place].strip() for place in row.filled()]
    return all(cell.endswith(("?", ":")) or (cell[0].isalpha() and len(cell.split()) <= _NAME_WORDS) for cell in cells)
