"""Workbooks: xlsx, xls and ods."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.archives import ZIP_START
from kpa.tables.cells import cell_text
from kpa.tables.overlooked import Overlooked, ods_overlooked, xls_overlooked
from kpa.tables.rows import Row
from kpa.tables.sheets import Merge, Sheet
from kpa.tables.xlsx import xlsx_sheets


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
    overlooked = ods_overlooked(data) if data.startswith(ZIP_START) else xls_overlooked(data)
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet, more = book.get_sheet_by_name(about.name), overlooked.get(about.name, Overlooked())
            ranges = sheet.merged_cell_ranges or []
            merges = [Merge(left, top + 1, bottom + 1) for (top, left), (bottom, _) in ranges]
            visible = about.visible == SheetVisibleEnum.Visible
            sheets.append(Sheet(about.name, _rows(sheet, more.errors), merges + more.merges, visible))
    return sheets


def _rows(sheet: Any, errors: Mapping[int, Mapping[int, str]]) -> list[Row]:
    limits.check_shape(sheet.total_height, sheet.total_width)
    values = enumerate(sheet.to_python(skip_empty_area=False), start=1)
    rows = {line: Row(line, list(map(cell_text, cells))) for line, cells in values}
    for line, shown in errors.items():
        row = rows.get(line, Row(line, []))
        places = range(max(len(row.cells), max(shown) + 1))
        rows[line] = Row(line, [shown.get(place, row.cell(place)) for place in places])
    return [row for _, row in sorted(rows.items()) if row.filled()]
