"""Rows of a summary's sheet whose code has changed. Decisions, heads and the earlier wave all go by the code."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from kpa.errors import KpaError
from kpa.frame.codebook import Row
from kpa.frame.result import Result
from kpa.tables.table import fold, some_of

logger = logging.getLogger(__name__)

_LEADING_ZEROS = re.compile(r"\A0+(?=\d)")


def with_saved_codes(rows: Sequence[Row], saved: Result) -> list[Row]:
    """With the zeros that a spreadsheet has dropped. Any other change is refused, or is warned of if little is lost."""
    codes = {fold(point.code) for point in saved.key_points}
    rows = _with_zeros(rows, saved)
    changed = _changed(rows, saved)
    reviewed = {code for said in saved.decisions.final.values() for code in said}
    for row, code in changed:
        if fold(row.code) in codes or code in reviewed:
            harm = "It would get another entry's counts" if fold(row.code) in codes else "Its review would be lost"
            raise KpaError(
                f"{row.where}: {row.text!r} had the code {code}, and now has {row.code}. {harm}. "
                "Put the code back, or clear it to start afresh. Your own numbers can go in a column of your own."
            )
    if changed:
        logger.warning(
            "The code of %s has changed. Such an entry is counted afresh, and shows no change since an earlier wave.",
            some_of([row.text for row, _ in changed]),
        )
    return rows


def _with_zeros(rows: Sequence[Row], saved: Result) -> list[Row]:
    bare = {(_LEADING_ZEROS.sub("", point.code), point.counted_as): point.code for point in saved.key_points}
    restored = {row.code: bare.get((row.code, row.counted_as or row.text), row.code) for row in rows}
    return [
        replace(row, code=restored[row.code], merge_into=restored.get(row.merge_into, row.merge_into)) for row in rows
    ]


def _changed(rows: Sequence[Row], saved: Result) -> list[tuple[Row, str]]:
    """Each with its saved code. A row is known by `counted_as`, and a copy of one that is still there is new."""
    kept = {(fold(row.code), row.counted_as) for row in rows}
    own = {(fold(point.code), point.counted_as): point for point in saved.key_points}
    lost = {point.counted_as: point.code for key, point in own.items() if key not in kept}
    others = (row for row in rows if row.code and (fold(row.code), row.counted_as) not in own)
    return [(row, lost[row.counted_as]) for row in others if row.counted_as and row.counted_as in lost]
