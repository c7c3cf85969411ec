"""An edited sheet beside its summary: undoing what a spreadsheet did, and refusing what would mix entries up.

Decisions, heads and the earlier wave all go by an entry's code. A sheet that stayed open during a recount is older than
its summary, and so may hold edits that are already made.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kpa.errors import KpaError
from kpa.frame.codebook import Row
from kpa.frame.codes import also_without_zeros, without_zeros
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result
from kpa.tables.table import fold, some_of

logger = logging.getLogger(__name__)

Points = Mapping[str, KeyPoint]  # the saved ones, by their folded codes


def reconciled(rows: Sequence[Row], saved: Result) -> list[Row]:
    points = {fold(point.code): point for point in saved.key_points}
    rows = [_with_letters(row, points.get(fold(row.code))) for row in _with_codes(rows, points)]
    _check_none_swapped(rows, points)
    _check_new_codes(rows, points, {code for said in saved.decisions.final.values() for code in said})
    _check_ids(rows, points)
    rows = _with_earlier_merges(rows, points)
    return _with_wordings(rows, points) if saved.coding.heads else rows


def _with_codes(rows: Sequence[Row], points: Points) -> Iterator[Row]:
    present = {fold(row.code) for row in rows}
    absent = {code: point for code, point in points.items() if code not in present}
    for row in rows:
        code = next((code for code, point in absent.items() if _lost_its_code(row, point)), None)
        yield row if code is None else replace(row, code=absent.pop(code).code, counted_as=row.code and row.counted_as)


def _lost_its_code(row: Row, point: KeyPoint) -> bool:
    """It lacks the code's zeros, or it was added before the last recount. A code that was cleared stays so."""
    if row.code:
        return row.code == without_zeros(point.code) and (row.counted_as == point.counted_as or row.text == point.text)
    was_cleared = (row.id, row.counted_as) == (str(point.id), point.counted_as)
    is_copy_for_other_side = row.counted_as and row.side not in (None, "", point.side)
    return row.text == point.text and not (was_cleared or is_copy_for_other_side)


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


def _check_none_swapped(rows: Sequence[Row], points: Points) -> None:
    """A label may pass from one entry to another. But not with its `counted_as`, nor round in a circle."""
    known = [(row, points[fold(row.code)]) for row in rows if fold(row.code) in points and not row.merge_into]
    renamed = {own.text: row for row, own in known if row.text != own.text}
    are_shuffled = {row.text for row in renamed.values()} == renamed.keys()
    for row, own in known:
        for was in (one for one in points.values() if one.text == row.text != own.text):
            if are_shuffled or own.counted_as != row.counted_as == was.counted_as:
                raise KpaError(
                    f"{_change(row, was)} It would get another entry's counts. Put the codes back, or undo any sort "
                    "of only some columns. Your own numbers can go in a column of your own."
                )


def _check_new_codes(rows: Sequence[Row], points: Points, reviewed: set[str]) -> None:
    """Of the entries whose row is still there, under a code that the summary lacks."""
    present, cleared = {fold(row.code) for row in rows}, {row.text for row in rows if not row.code}
    absent = [point for code, point in points.items() if code not in present and point.text not in cleared]
    renumbered = [
        (row, was)
        for row in rows
        for was in absent
        if row.code and fold(row.code) not in points and (row.text == was.text or row.counted_as == was.counted_as)
    ]
    for row, was in renumbered:
        if was.code in reviewed:
            raise KpaError(
                f"{_change(row, was)} Its review would be lost. Put the code back, or clear it to start afresh."
            )
    if renumbered:
        logger.warning(
            "The code of %s has changed. Such an entry is counted afresh, and shows no change since an earlier wave.",
            some_of(row.text for row, _ in renumbered),
        )


def _change(row: Row, was: KeyPoint) -> str:
    return f"{row.where}: {row.text!r} had the code {was.code}, and now has {row.code}."


def _check_ids(rows: Sequence[Row], points: Points) -> None:
    """Parents are given by id. A sheet that stayed open has its ids in the saved order, with gaps where rows went."""
    known = [(row, points[fold(row.code)]) for row in rows if fold(row.code) in points]
    ids = [int(row.id) for row, _ in sorted(known, key=lambda pair: pair[1].id) if row.id.isdecimal()]
    if ids and ids == sorted(ids) and ids[-1] - ids[0] >= len(ids):
        return
    renumbered = {row.id: row for row, was in known if row.id != str(was.id)}
    for row, was in known:
        if row.parent == str(was.parent_id) and row.parent in renumbered:
            raise KpaError(
                f"{row.where}: the ids have changed, so {row.text!r} would move under {renumbered[row.parent].text!r}. "
                "Put the ids back, or give that parent by its code."
            )


def _with_earlier_merges(rows: Sequence[Row], points: Points) -> list[Row]:
    """Each row that is merged already is marked so, and the row that it went into gets what it gained then."""
    places = {fold(name): place for place, row in enumerate(rows) for name in (row.text, row.code) if name}
    places, found = also_without_zeros(places), list(rows)
    for place, part in enumerate(rows):
        target = place
        for _ in rows:  # no chain of merges is longer, unless it is a circle
            target = places.get(fold(rows[target].merge_into), target)
            if fold(rows[target].code) in points:
                break
        was, row = points.get(fold(rows[target].code)), found[target]
        if was and fold(part.code) not in points and {part.counted_as, part.text} & set(was.other_wordings):
            first = part.counted_as if part.counted_as in was.other_wordings else part.text
            found[place] = replace(part, is_merged=True)
            found[target] = replace(
                row,
                other_wordings=_joined(row.other_wordings, (first, *(part.other_wordings or ())), was.other_wordings),
                examples=_joined(row.examples, part.examples or (), was.examples),
                side=row.side if row.side == part.side else None,
            )
    return found


def _joined(own: tuple[str, ...] | None, gained: tuple[str, ...], saved: tuple[str, ...]) -> tuple[str, ...] | None:
    """In the saved order, so that no edit shows."""
    return None if own is None else tuple(dict.fromkeys([*(text for text in saved if text in own + gained), *own]))


def _with_wordings(rows: Sequence[Row], points: Points) -> list[Row]:
    """An entry keeps the wording that it is counted by. A new one, typed over a row or its copy, doesn't take that."""
    labels = {(point.counted_as, point.text) for point in points.values()}
    wordings = {wording for wording, _ in labels}
    found, edited = [], []
    for row in rows:
        was = points.get(fold(row.code))
        # Describing an entry gave it its label for a wording, which a sheet that stayed open lacks.
        if was and row.counted_as not in ("", was.counted_as) and not (was.description and was.counted_as == row.text):
            edited.append(was.code)
        is_left_over = row.counted_as in wordings and (row.counted_as, row.text) not in labels
        found.append(replace(row, counted_as="") if was or is_left_over else row)
    if edited:
        logger.warning(
            "counted_as stays as it was for %s. To count an entry by its text, describe it or clear its code.",
            some_of(edited),
        )
    return found
