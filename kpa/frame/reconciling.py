"""An edited sheet beside its summary: undoing what a spreadsheet did, and refusing what would mix entries up.

Decisions, heads and the earlier wave all go by an entry's code. A sheet that stayed open during a recount is older than
its summary, and so may hold edits that are already made.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kpa.errors import KpaError
from kpa.frame.codebook import Row
from kpa.frame.codes import without_zeros
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result
from kpa.tables.table import fold, some_of

logger = logging.getLogger(__name__)

Points = Mapping[str, KeyPoint]  # the saved ones, by their folded codes


def reconciled(rows: Sequence[Row], saved: Result) -> list[Row]:
    points = {fold(point.code): point for point in saved.key_points}
    rows = [_with_letters(row, points.get(fold(row.code))) for row in _with_codes(rows, points)]
    _check_codes(rows, points, {code for said in saved.decisions.final.values() for code in said})
    rows = _with_earlier_merges(_with_ids(rows, points), points)
    return _with_wordings(rows, points) if saved.coding.heads else rows


def _with_codes(rows: Sequence[Row], points: Points) -> Iterator[Row]:
    """A row gets back the zeros of its code, or the code that it was given when it was added."""
    present = {fold(row.code) for row in rows}
    absent = [point for code, point in points.items() if code not in present]
    for row in rows:
        if row.code:
            is_its = (one for one in absent if one.counted_as == row.counted_as or one.text == row.text)
            found = next((one for one in is_its if without_zeros(one.code) == row.code), None)
        else:
            is_its = (one for one in absent if one.text == row.text and (not row.side or row.side == one.side))
            found = None if row.counted_as else next(is_its, None)
        absent = [point for point in absent if point is not found]
        yield replace(row, code=found.code) if found else row


def _with_letters(row: Row, was: KeyPoint | None) -> Row:
    """A file that is saved in a narrow encoding has "?" for every other letter."""
    if was is None:
        return row

    def mended(cell: str, *saved: str) -> str:
        alike = (text for text in saved if len(text) == len(cell))
        return next((text for text in alike if all(map(_may_stand_for, cell, text))), cell)

    return replace(
        row,
        text=mended(row.text, was.text),
        counted_as=mended(row.counted_as, was.counted_as),
        description=row.description and mended(row.description, was.description),
        examples=row.examples and tuple(mended(text, *was.examples) for text in row.examples),
        other_wordings=row.other_wordings and tuple(mended(text, *was.other_wordings) for text in row.other_wordings),
    )


def _may_stand_for(letter: str, saved: str) -> bool:
    return letter == saved or (letter == "?" and not saved.isascii())


def _check_codes(rows: Sequence[Row], points: Points, reviewed: set[str]) -> None:
    """Of the rows that have one entry's label and another code. A label may also pass on from an entry that goes."""
    staying = {fold(row.code): row.text for row in rows if not row.merge_into}
    left = {point.text: point for code, point in points.items() if staying.get(code) != point.text}
    moved = [
        (row, was)
        for row in rows
        if (was := left.get(row.text)) and row.code and fold(row.code) != fold(was.code)
        if fold(row.code) not in points or points[fold(row.code)].text != row.text
    ]
    are_shuffled = sum(fold(was.code) in staying for _, was in moved) > 1
    for row, was in moved:
        found = f"{row.where}: {row.text!r} had the code {was.code}, and now has {row.code}."
        if fold(row.code) in points and (are_shuffled or row.counted_as == was.counted_as):
            raise KpaError(
                f"{found} It would get another entry's counts. Put the codes back, or undo any sort of only some "
                "columns. Your own numbers can go in a column of your own."
            )
        if fold(row.code) not in points and was.code in reviewed and fold(was.code) not in staying:
            raise KpaError(f"{found} Its review would be lost. Put the code back, or clear it to start afresh.")
    if renumbered := [row.text for row, _ in moved if fold(row.code) not in points]:
        logger.warning(
            "The code of %s has changed. Such an entry is counted afresh, and shows no change since an earlier wave.",
            some_of(renumbered),
        )


def _with_ids(rows: Sequence[Row], points: Points) -> Sequence[Row]:
    """Parents are given by id, so the tree rests on that column too."""
    known = [(row, points[fold(row.code)]) for row in rows if fold(row.code) in points]
    untouched = [(row, was) for row, was in known if row.parent == str(was.parent_id)]
    if untouched and not any(row.id for row in rows):
        return [replace(row, id=str(was.id)) if (was := points.get(fold(row.code))) else row for row in rows]
    renumbered = {row.id: row for row, was in known if row.id != str(was.id)}
    for row, _ in untouched:
        if row.parent in renumbered:
            raise KpaError(
                f"{row.where}: the ids have changed, so {row.text!r} would move under {renumbered[row.parent].text!r}. "
                "Put the ids back, or give that parent by its code."
            )
    return rows


def _with_earlier_merges(rows: Sequence[Row], points: Points) -> list[Row]:
    """The row that another was merged into lacks what it gained then."""
    parts = [
        row
        for row in rows
        if fold(row.code) not in points and (target := points.get(fold(row.merge_into))) is not None
        if row.code and row.counted_as in target.other_wordings
    ]
    found = []
    for row in rows:
        for part in (part for part in parts if fold(part.merge_into) == fold(row.code)):
            was = points[fold(row.code)]
            row = replace(
                row,
                other_wordings=tuple(dict.fromkeys((*was.other_wordings, *(row.other_wordings or ())))),
                examples=tuple(dict.fromkeys((*was.examples, *(row.examples or ())))),
                side=row.side if row.side == part.side else None,
            )
        found.append(replace(row, is_merged=True) if row in parts else row)
    return found


def _with_wordings(rows: Sequence[Row], points: Points) -> list[Row]:
    """An entry keeps the wording that it is counted by. A new one, typed over a row or its copy, doesn't take that."""
    labels = {(point.counted_as, point.text) for point in points.values()}
    wordings = {wording for wording, _ in labels}
    found, edited = [], []
    for row in rows:
        was = points.get(fold(row.code))
        if was and row.counted_as not in ("", was.counted_as):
            edited.append(was.code)
        is_left_over = row.counted_as in wordings and (row.counted_as, row.text) not in labels
        found.append(replace(row, counted_as="") if was or is_left_over else row)
    if edited:
        logger.warning(
            "counted_as stays as it was for %s. To count an entry by its text, describe it or clear its code.",
            some_of(edited),
        )
    return found
