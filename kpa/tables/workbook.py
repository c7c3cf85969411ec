"""Excel workbooks."""

import logging
import re
import warnings
import zlib
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.cells import cell_text
from kpa.tables.grid import SAMPLE_ROWS, Row, to_columns

logger = logging.getLogger(__name__)

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, SyntaxError, TypeError, ValueError)
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # Excel stores a carriage return as _x000D_


def read_workbook(data: bytes, text_column: str | None) -> dict[str, list[str]]:
    """The columns of the first visible sheet that holds the text column, or else of the longest."""
    try:
        limits.check_size(sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # openpyxl's are about styles, which aren't read
            sheets = _sheets(data)
    except KpaError:
        raise
    except _DAMAGE:
        raise KpaError("it is a zip file, but no whole xlsx workbook. Unpack it, or save as xlsx.") from None
    if not sheets:
        raise KpaError("it is empty.")
    named = [name for name, rows in sheets.items() if any(r.holds(text_column) for r in rows[:SAMPLE_ROWS])]
    chosen = named[0] if named else max(sheets, key=lambda name: len(sheets[name]))
    if len(sheets) > 1:
        logger.warning("The workbook has %d sheets with data; only %r is read.", len(sheets), chosen)
    return to_columns(sheets[chosen], text_column)


def _sheets(data: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    typed = load_workbook(BytesIO(data), read_only=True)
    results = load_workbook(BytesIO(data), read_only=True, data_only=True)
    visible = [sheet.title for sheet in typed.worksheets if sheet.sheet_state == "visible"]
    return {name: rows for name in visible if (rows := _rows(typed[name], results[name]))}


def _rows(typed: Any, results: Any) -> list[Row]:
    # Some programs store a wrong size for the sheet, which would cut it short.
    typed.reset_dimensions()
    results.reset_dimensions()
    pairs = enumerate(zip(typed.rows, results.rows, strict=True), start=1)
    rows = (Row(line, list(map(_shown, *pair))) for line, pair in pairs)
    return [row for row in rows if row.filled()]


def _shown(typed: Any, result: Any) -> str:
    """What the user sees in a cell. A formula with no saved result reads as it was typed."""
    value = result.value
    if value is None and result.data_type != "str" and isinstance(typed.value, str):
        value = typed.value
    if isinstance(value, str):
        value = _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
    elif type(value) is int and set(result.number_format) == {"0"}:
        value = str(value).zfill(len(result.number_format))
    return cell_text(value)
