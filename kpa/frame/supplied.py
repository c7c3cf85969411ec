"""What `--key-points` may name: a list, a file, or an earlier summary and its edited sheet."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.frame import journal, storage
from kpa.frame.codebook import is_ours, read_rows, rows_of
from kpa.frame.editing import CodeFrame, edited_frame
from kpa.frame.reconciling import reconciled
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result
from kpa.runtime.paths import folder_of, user_path
from kpa.tables.advice import by_flag, other_file
from kpa.tables.objects import table_of
from kpa.tables.reading import read_table
from kpa.tables.record import changed_files, read_record
from kpa.tables.table import PLAIN_COLUMN, Table, fold, listed

logger = logging.getLogger(__name__)

_LIST_SUFFIXES = ("", ".txt", ".text", ".md")

KeyPointSource = str | Path | Result | Iterable[str | KeyPoint]
SHEET, WORKBOOK, WORKBOOK_SHEET = "key_points.csv", "summary.xlsx", "Key points"


def read_frame(source: KeyPointSource) -> CodeFrame:
    if isinstance(source, Result):
        return edited_frame(rows_of(source.key_points), source)
    if isinstance(source, str | Path):
        _check_is_one_summary(path := user_path(source))
        frame = folder_frame(path, storage.read(path)) if path.is_dir() else _read_file(path)
        if frame.saved is None:
            return frame
        return journal.retraced(frame, journal.pending(folder_of(path), frame.decisions.actions))
    if hasattr(source := _with_index_as_column(source), "columns"):
        if is_ours(table := table_of(source)):
            logger.warning(
                "A DataFrame holds only the key points of its summary: not its settings, what a review taught, or the "
                "earlier wave. To keep those, save the summary, edit %s there, and give that folder.",
                SHEET,
            )
        return edited_frame(read_rows(table, "The key points"))
    return edited_frame(rows_of(_listed(source)))


def folder_frame(folder: Path, saved: Result) -> CodeFrame:
    """The frame of the summary `saved` there, with any edits to its sheets."""
    frames = {sheet: _frame_of(sheet, saved, _own_table(sheet)) for sheet in changed_sheets(folder)}
    unedited = edited_frame(rows_of(saved.key_points), saved) if saved.key_points or not frames else None
    # A file that was only opened and saved again has changed, but holds no edit.
    edited = [frame for frame in frames.values() if unedited is None or frame.entries != unedited.entries]
    if len(edited) > 1 and edited[0].entries != edited[1].entries:
        raise KpaError(
            f"Both {SHEET} and {WORKBOOK} in {folder} were edited. Which is meant? "
            f"Name it, as in --key-points {folder / WORKBOOK}."
        )
    frame = edited[0] if edited else unedited
    assert frame is not None
    return frame


def sheets_saved_since(folder: Path) -> list[Path]:
    """Those that are known to have changed since kpa wrote them. Release 0.1.0 kept no record of that."""
    return changed_sheets(folder) if read_record(folder) else []


def warn_of_unread_sheets(folder: Path) -> None:
    for sheet in sheets_saved_since(folder):
        logger.warning("Any edits to %s are left out. To count them, summarise with that sheet as --key-points.", sheet)


def changed_sheets(folder: Path) -> list[Path]:
    return [folder / name for name in sorted(changed_files(folder, among=(SHEET, WORKBOOK)))]


def _own_table(sheet: Path) -> Table:
    try:
        return _table(sheet)
    except KpaError as error:
        raise KpaError(f"{error} To go on without that file and any edits in it, move it out of the folder.") from None


def _with_index_as_column(source: Any) -> Any:
    """Without the codes in its index, a DataFrame or a Series would be given the same codes for other key points."""
    index: Any = getattr(source, "index", None)
    name = fold(str(getattr(index, "name", "")))
    if name not in ("code", "id") or not index.is_unique or name in map(fold, map(str, getattr(source, "columns", ()))):
        return source
    table = source if hasattr(source, "columns") else source.to_frame()
    if len(table.columns) == 1:  # whatever its header, the only column holds the texts
        table = table.set_axis([PLAIN_COLUMN], axis=1)
    return table.reset_index()


def _listed(source: Iterable[str | KeyPoint]) -> Iterable[str | KeyPoint]:
    if not isinstance(source, Iterable):
        raise KpaError(
            f"key_points is {source!r}. Give strings, a file or a summary. For a number, use max_key_points."
        )
    if isinstance(source, Mapping):
        if any(isinstance(value, Result) for value in source.values()):
            raise KpaError(
                "key_points is a dict of one or several summaries. Give one, and the comments that it is for."
            )
        if any(value is not None for value in source.values()):
            logger.warning("Only the keys of key_points are read. For parents or descriptions, give a DataFrame.")
    return source


def part_folders(folder: Path) -> list[Path]:
    """Its folders that hold a summary, unless it holds one itself."""
    if (folder / storage.FILE_NAME).exists():
        return []
    return sorted(file.parent for file in folder.glob(f"*/{storage.FILE_NAME}"))


def _check_is_one_summary(folder: Path) -> None:
    if parts := part_folders(folder):
        way_out = by_flag(
            f"Count one at a time, as in --key-points {parts[0]}, "
            "and choose its comments with one --text-column or with --where.",
            f"Name one of those, such as {parts[0]}.",
        )
        raise KpaError(f"{folder} holds no summary itself, but its folders do. {way_out}")


def _read_file(file: Path) -> CodeFrame:
    if file.name == storage.FILE_NAME:
        warn_of_unread_sheets(file.parent)
        return read_frame(storage.read(file))
    table, beside = _table(file), file.parent / storage.FILE_NAME
    belongs = beside.is_file() and (file.name in (SHEET, WORKBOOK) or is_ours(table))
    return _frame_of(file, storage.read(beside) if belongs else None, table)


def _frame_of(file: Path, saved: Result | None, table: Table) -> CodeFrame:
    rows = read_rows(table, str(file))
    if saved is None:
        return edited_frame(rows)
    columns = set(map(fold, table.columns))
    if "code" not in columns:  # as in format 1, where a row is known by its id
        codes = {str(point.id): point.code for point in saved.key_points}
        rows = [replace(row, code=codes.get(row.id, ""), counted_as=row.counted_as or row.text) for row in rows]
    elif "id" not in columns and "parent_id" in columns:
        ids = {fold(point.code): str(point.id) for point in saved.key_points}
        rows = [replace(row, id=ids.get(fold(row.code), "")) for row in rows]
    rows = reconciled(rows, saved)
    codes_left, texts_left = {fold(row.code) for row in rows}, {row.text for row in rows}
    if gone := [p.code for p in saved.key_points if fold(p.code) not in codes_left and p.text not in texts_left]:
        logger.warning("%s has no row for %s, which is taken as deleted.", file, ", ".join(gone))
    # The sheet lists the tree from the top down. Its entries keep their saved order, and with that their ids.
    order = {fold(point.code): point.id for point in saved.key_points}
    frame = edited_frame(sorted(rows, key=lambda row: order.get(fold(row.code), len(order))), saved)
    _warn_of_other_wordings(frame, saved)
    return frame


def _warn_of_other_wordings(frame: CodeFrame, saved: Result) -> None:
    """A description belongs to an entry's first wording, so it can't narrow what the others match."""
    before = {point.code: point for point in saved.key_points}
    for point in frame.key_points:
        was = before.get(point.code, point)
        if point.description != was.description and (kept := set(point.other_wordings) & set(was.other_wordings)):
            logger.warning(
                "%s has a new description, but still counts all that matches %s. To narrow it, clear other_wordings.",
                point.code,
                listed(sorted(kept)),
            )


def _table(file: Path) -> Table:
    with other_file(file):
        if file.suffix.lower() == ".xlsx":
            with suppress(KpaError):  # it is not one of ours, or the next reading gives the cause
                return read_table(file, sheet=WORKBOOK_SHEET)
        table = read_table(file)
    name, *others = table.columns
    if file.suffix.lower() in _LIST_SUFFIXES and not others and not name.islower():
        logger.warning("The first line of %s, %r, is read as a key point. Delete it if it is a header.", file, name)
        return Table({PLAIN_COLUMN: [name, *table.columns[name]]})
    return table
