"""Reading a user's file of comments, whatever its format."""

import re
import sys
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.decoding import decode
from kpa.tables.delimited import read_delimited, read_lines
from kpa.tables.json_records import read_json
from kpa.tables.parquet import read_parquet
from kpa.tables.table import Table
from kpa.tables.workbook import read_workbook

STANDARD_INPUT = "-"

_READERS_BY_START = {b"PAR1": read_parquet, b"PK\x03\x04": read_workbook}
_READERS_BY_SUFFIX = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
}
_REFUSED_BY_START = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file. Save it as plain xlsx or CSV.",
    b"%PDF-": "it is a PDF. Export the comments as CSV.",
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first.",
}
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{"])')


def read_table(path: str | Path, *, text_column: str | None = None) -> Table:
    """Read CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain text; `-` is standard input.

    `text_column` only helps to find the header below title rows, and the sheet of a workbook.
    """
    piped = str(path) == STANDARD_INPUT
    try:
        data = sys.stdin.buffer.read(limits.MAX_BYTES + 1) if piped else _read_file(Path(path))
        limits.check_size(len(data))
        columns = _columns(data, Path(path).suffix.lower(), text_column)
        if not any(columns.values()):
            raise KpaError("it has no rows of data.")
        for name, cells in columns.items():
            limits.check_rows(len(cells))
            limits.check_cells(name, cells)
    except KpaError as error:
        raise KpaError(f"Cannot read {'standard input' if piped else path}: {error}") from None
    return Table(columns)


def _read_file(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise KpaError(f"{str(error.strerror).lower()}. Check the path.") from None


def _columns(data: bytes, suffix: str, text_column: str | None) -> dict[str, list[str]]:
    for start, read in _READERS_BY_START.items():
        if data.startswith(start):
            return read(data, text_column)
    for start, reason in _REFUSED_BY_START.items():
        if data.startswith(start):
            raise KpaError(reason)
    text = decode(data)
    if not text.strip():
        raise KpaError("it is empty.")
    guessed = read_json if _JSON_START.match(text) else read_lines
    return _READERS_BY_SUFFIX.get(suffix, guessed)(text, text_column)
