"""xlsx workbooks, with each cell as Excel shows it."""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.cells import cell_text
from kpa.tables.rows import Row
from kpa.tables.sheets import Merge, Sheet

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # a UTF-16 code unit: Excel stores a carriage return as _x000D_
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def xlsx_sheets(data: bytes) -> list[Sheet]:
    """None at all where openpyxl can't read the file, as for another format or styles that it rejects."""
    from openpyxl import load_workbook

    try:
        archive = _transitional(data)
        with warnings.catch_warnings(action="ignore"):  # openpyxl's are about styles, which aren't read
            typed = load_workbook(archive, read_only=True)
            results = load_workbook(archive, read_only=True, data_only=True)
            return [
                Sheet(sheet.title, _rows(sheet, results[sheet.title]), _merges(sheet), sheet.sheet_state == "visible")
                for sheet in typed.worksheets
            ]
    except KpaError:
        raise
    except Exception:
        return []


def _transitional(data: bytes) -> BytesIO:
    """Strict xlsx differs from the usual kind, as far as cells go, only in its namespaces."""
    archive = ZipFile(BytesIO(data))
    if not _STRICT_NAMESPACE.search(archive.read("_rels/.rels")):
        return BytesIO(data)
    with ZipFile(converted := BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name))
            copy.writestr(name, part)
    return converted


def _merges(sheet: Any) -> list[Merge]:
    """openpyxl reports these only if it holds every cell of the workbook in memory."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        found = _MERGE.findall(source.read())
    return [Merge(column_index_from_string(left.decode()) - 1, int(top), int(bottom)) for left, top, bottom in found]


def _rows(typed: Any, results: Any) -> list[Row]:
    # Some programs store a wrong size for the sheet, which would cut it short.
    typed.reset_dimensions()
    results.reset_dimensions()
    rows, size = [], 0
    for line, pair in enumerate(zip(typed.rows, results.rows, strict=True), start=1):
        cells = list(map(_shown, *pair))
        while cells and not cells[-1]:
            cells.pop()
        if (row := Row(line, cells)).filled():
            rows.append(row)
            # A text that many cells share is stored only once, so the file's size says little.
            limits.check_size(size := size + len(cells) + sum(map(len, cells)))
    return rows


def _shown(typed: Any, result: Any) -> str:
    """What the user sees in a cell. A formula with no saved result reads as it was typed."""
    value = result.value
    if value is None and result.data_type != "str" and isinstance(typed.value, str):
        value = typed.value
    if isinstance(value, str) and "_x" in value:
        units = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
        value = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    elif type(value) is int and set(result.number_format) == {"0"}:
        value = str(value).zfill(len(result.number_format))
    return cell_text(value)
