"""A worksheet that is quick with rows of 0 and 1, which are nearly all the cells of a workbook."""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

_FLAGS = "<c><v>0</v></c>", "<c><v>1</v></c>"  # a cell without an address follows the one before


class _Run(str):
    """The XML of several cells."""


class QuickWorksheet(Worksheet):
    """XlsxWriter spends some 7 µs on each cell, which is 40 s for 100,000 rows and 60 codes."""

    def write_flags(self, row: int, first: int, flags: Sequence[Any]) -> None:
        """End a row with these zeros and ones, from column `first` on."""
        if flags:
            last = first + len(flags) - 1
            self.write_number(row, last, 0)  # which also flushes the row before, and widens the sheet
            cells = "".join([_FLAGS[flag] for flag in flags])
            self.table[row][last] = _Run(cells.replace("<c>", f'<c r="{xl_rowcol_to_cell(row, first)}">', 1))

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if isinstance(cell, _Run):
            self.fh.write(cell)
        else:
            super()._write_cell(row, col, cell)
