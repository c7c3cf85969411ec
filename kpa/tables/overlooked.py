"""What calamine overlooks, by sheet: error cells, which it gives as empty, and the merged cells of an ods file."""

from collections import defaultdict
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from kpa.tables import limits
from kpa.tables.cells import is_error_cell
from kpa.tables.sheets import Merge

_CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


@dataclass(frozen=True)
class Overlooked:
    errors: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by line, then by place
    merges: list[Merge] = field(default_factory=list)


def xls_overlooked(data: bytes) -> dict[str, Overlooked]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, logfile=StringIO(), ragged_rows=True)
    except Exception:  # it is stricter than calamine, which has read the cells
        return {}
    found = {sheet.name: Overlooked() for sheet in book}
    for sheet in book:
        for line, cells in enumerate(sheet, start=1):
            for place, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    found[sheet.name].errors[line][place] = xlrd.error_text_from_code.get(cell.value, "#N/A")
    return found


def ods_overlooked(data: bytes) -> dict[str, Overlooked]:
    archive, found = ZipFile(BytesIO(data)), dict[str, Overlooked]()
    if _CONTENT not in archive.namelist():
        return found
    line, sheet = 1, Overlooked()
    with archive.open(_CONTENT) as content:
        for _, element in iterparse(content):
            if element.tag == _TABLE + "table-row":
                lines = range(line, line := line + _number(element, "rows-repeated"))
                _note_row(element, lines, sheet)
                element.clear()
            elif element.tag == _TABLE + "table":
                found[element.get(_TABLE + "name", "")] = sheet
                line, sheet = 1, Overlooked()
    return found


def _note_row(row: Element, lines: range, sheet: Overlooked) -> None:
    """One element stands for a run of equal rows, or of equal cells."""
    end = 0
    for cell in row:
        places = range(end, end := end + _number(cell, "columns-repeated"))
        if (height := _number(cell, "rows-spanned")) > 1:
            sheet.merges.append(Merge(places.start, lines.start, lines.start + height - 1))
        if is_error_cell(shown := cell.findtext(_PARAGRAPH, "")):
            limits.check_rows(lines.stop)
            limits.check_shape(lines.stop, places.stop)
            for line in lines:
                sheet.errors[line] |= dict.fromkeys(places, shown)


def _number(element: Element, of: str) -> int:
    return int(element.get(f"{_TABLE}number-{of}", 1))
