"""Workbooks: xlsx, xls and ods."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.archives import ZIP_START
from kpa.tables.cells import cell_text
from kpa.tables.rows import Row
from kpa.tables.sheets import Merge, Sheet
from kpa.tables.xlsx import xlsx_sheets

_ODS_CONTENT = "content.xml"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def workbook_sheets(data: bytes) -> list[Sheet]:
    """openpyxl shows more of what the user sees, and calamine reads what openpyxl can't."""
    zipped = data.startswith(ZIP_START)
    try:
        return (xlsx_sheets(data) if zipped else []) or _calamine_sheets(data)
    except (KpaError, KeyboardInterrupt):
        raise
    except BaseException:  # on some damage calamine panics, which is no Exception
        if zipped:
            raise KpaError("it is a zip file, but no whole xlsx workbook. Unpack it, or save as xlsx.") from None
        raise KpaError(
            "it is a damaged, very old or password-protected Office file, or no workbook. Save it as plain xlsx or CSV."
        ) from None


def _calamine_sheets(data: bytes) -> list[Sheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    book = load_workbook(BytesIO(data))
    ods_merges = _ods_merges(data)
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            ranges = sheet.merged_cell_ranges or []
            merges = [Merge(left, top + 1, bottom + 1) for (top, left), (bottom, _) in ranges]
            visible = about.visible == SheetVisibleEnum.Visible
            sheets.append(Sheet(about.name, _rows(sheet), ods_merges.get(about.name, merges), visible))
    return sheets


def _rows(sheet: Any) -> list[Row]:
    limits.check_shape(sheet.total_height, sheet.total_width)
    values = enumerate(sheet.to_python(skip_empty_area=False), start=1)
    return [row for line, cells in values if (row := Row(line, list(map(cell_text, cells)))).filled()]


def _ods_merges(data: bytes) -> dict[str, list[Merge]]:
    """calamine reports none for this format."""
    if not data.startswith(ZIP_START) or _ODS_CONTENT not in (archive := ZipFile(BytesIO(data))).namelist():
        return {}
    with archive.open(_ODS_CONTENT) as content:
        return dict(_merges_by_table(content))


def _merges_by_table(content: IO[bytes]) -> Iterator[tuple[str, list[Merge]]]:
    line, merges = 1, []
    for _, element in iterparse(content):
        if element.tag == _ODS + "table-row":
            place = 0
            for cell in element:
                if (height := _number(cell, "rows-spanned")) > 1:
                    merges.append(Merge(place, line, line + height - 1))
                place += _number(cell, "columns-repeated")
            line += _number(element, "rows-repeated")
            element.clear()
        elif element.tag == _ODS + "table":
            yield element.get(_ODS + "name", ""), merges
            line, merges = 1, []


def _number(element: Element, of: str) -> int:
    return int(element.get(f"{_ODS}number-{of}", 1))
