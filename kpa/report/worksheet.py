"""A worksheet that is quick with rows of 0 and 1, which are nearly all the cells of a workbook."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

_column_name = cache(xl_col_to_name)


class _Run(str):
    """The XML of several cells."""


class QuickWorksheet(Worksheet):
    """XlsxWriter spends some 7 µs on each cell, which is 40 s for 100,000 rows and 60 codes."""

    def write_integers(self, row: int, first: int, values: Sequence[object]) -> None:
        """End a row with these, from column `first` on."""
        if values:
            last, number = first + len(values) - 1, str(row + 1)
            self.write_number(row, last, 0)  # which also flushes the row before, and widens the sheet
            cells = (f'<c r="{_column_name(at)}{number}"><v>{value}</v></c>' for at, value in enumerate(values, first))
            self.table[row][last] = _Run("".join(cells))

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if isinstance(cell, _Run):
            self.fh.write(cell)
        else:
            super()._write_cell(row, col, cell)
