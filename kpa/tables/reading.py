"""Reading a user's file of comments, whatever its format."""

import re
import sys
from pathlib import Path

from kpa.errors import KpaError
from kpa.runtime.paths import user_path
from kpa.tables import limits
from kpa.tables.archives import ZIP_START, unpack
from kpa.tables.decoding import decode
from kpa.tables.delimited import read_delimited, read_lines
from kpa.tables.html_tables import html_sheets, is_markup
from kpa.tables.json_records import read_json
from kpa.tables.parquet import read_parquet
from kpa.tables.sheets import read_sheets
from kpa.tables.spss import read_spss
from kpa.tables.table import Table, fold
from kpa.tables.workbook import workbook_sheets

STANDARD_INPUT = "-"

_WORKBOOK_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0")
_READERS_BY_START = {b"PAR1": read_parquet, b"$FL2": read_spss, b"$FL3": read_spss}
_READERS_BY_SUFFIX = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
}
_DOCUMENTS = (".doc", ".docx", ".odt")
_AS_TABLE = "Name a CSV file or a workbook that has each text in a row of its own."
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*([{"]|\[\s*"))')


def read_table(path: str | Path, *, text_column: str | None = None, sheet: str | int | None = None) -> Table:
    """Read CSV, TSV, a workbook, SPSS, JSON, JSON Lines, Parquet or plain text, packed or not; `-` is standard input.

    `text_column` helps to find the header below title rows and the sheet of a workbook, and must not hold lists.
    `sheet` chooses one by its name, or by its number from 1.
    """
    piped = str(path) == STANDARD_INPUT
    try:
        if piped and sys.stdin is None:
            raise KpaError("it is closed. Name a file, or pipe one in.")
        data = sys.stdin.buffer.read(limits.MAX_BYTES + 1) if piped else _read_file(user_path(path))
        limits.check_size(len(data))
        data, inner = unpack(data, Path(path))
        table = _table(data, inner.suffix.lower(), text_column, sheet)
        if not any(table.columns.values()):
            raise KpaError("it has no rows of data.")
        for name, cells in table.columns.items():
            limits.check_column(name, cells)
            if text_column and fold(name) == fold(text_column):
                table.check_flat(name)
    except KpaError as error:
        raise KpaError(f"Cannot read {'standard input' if piped else path}: {error}") from None
    return table


def _read_file(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        if path.is_dir():
            raise KpaError(f"it is a folder. {_AS_TABLE}") from None
        raise KpaError(f"{str(error.strerror).lower()}. Check the path.") from None


def _table(data: bytes, suffix: str, text_column: str | None, sheet: str | int | None) -> Table:
    if data.startswith(b"{\\rtf") or (data.startswith(_WORKBOOK_STARTS) and suffix in _DOCUMENTS):
        raise KpaError(f"it is a word processor's document. {_AS_TABLE}")
    if data.startswith(_WORKBOOK_STARTS):
        return read_sheets(workbook_sheets(data), text_column, sheet)
    if data.startswith(b"%PDF-"):
        raise KpaError("it is a PDF. Export the comments as CSV.")
    if read := _READERS_BY_START.get(data[:4]):
        _refuse_sheet(sheet)
        return read(data)
    text = decode(data)
    if not text.strip():
        raise KpaError("it is empty.")
    if suffix not in _READERS_BY_SUFFIX and is_markup(text, suffix):
        return read_sheets(html_sheets(text), text_column, sheet)
    _refuse_sheet(sheet)
    guessed = read_json if _JSON_START.match(text) else read_lines
    return _READERS_BY_SUFFIX.get(suffix, guessed)(text, text_column)


def _refuse_sheet(sheet: str | int | None) -> None:
    if sheet is not None:
        raise KpaError("it is no workbook, so it has no sheets. Leave out --sheet.")
