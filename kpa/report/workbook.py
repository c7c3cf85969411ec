"""`summary.xlsx`: the key points, the comparison and the coded rows, formatted to hand on."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from kpa.estimates.audits import estimates
from kpa.estimates.changes import obstacle, since_earlier_wave
from kpa.estimates.comparison import compare
from kpa.estimates.groups import groups_of
from kpa.estimates.shares import Population
from kpa.estimates.side_counts import side_counts
from kpa.frame.result import Result, subtree_rows
from kpa.frame.supplied import WORKBOOK_SHEET
from kpa.frame.tree import in_tree_order
from kpa.report import sheets
from kpa.report.page import title_of
from kpa.report.remarks import audit_in_words, sides_in_words, stances_in_words
from kpa.report.sheets import Sheet
from kpa.report.typed_columns import typed_columns
from kpa.report.worksheet import QuickWorksheet
from kpa.runtime.strings import encodable

logger = logging.getLogger(__name__)

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's

_CUT = -2  # what XlsxWriter answers when it has shortened a text
_CREATED = datetime(1980, 1, 1)  # the same summary gives the same bytes
_HEADER = {"bold": True, "font_color": "white", "bg_color": "#12304a", "valign": "vcenter"}
_TEXT = {"num_format": "@"}  # so that what the analyst types there stays text too
_WIDE = {"text": 60, "key_point": 50, "other_wordings": 40, "description": 40, "examples": 40, "group": 18}
_MARKED_SHARES = {"": "0.0%_▲", "higher": '0.0%"▲"', "lower": '0.0%"▼"'}  # a marked share is still a number
_MARKED_SHARES |= {"level": "+0.0%_▲;-0.0%_▲;0.0%_▲", "rose": '+0.0%"▲"', "fell": '0.0%"▼"'}
_NUMBER_FORMATS = {
    "0.0%": ("share", "low", "high", "precision", "recall"),
    "+0.0%;-0.0%;0.0%": ("change",),
    "0.0000": ("p_value",),
    "#,##0": ("comments", "base", "estimate", "estimate_low", "estimate_high"),
}  # by how a column's name ends; a later entry wins


def write(summary: Result, path: Path) -> None:
    """What passes Excel's limits is left out, and said in a warning and on the last sheet."""
    book = _Book(path)
    book.key_points(summary)
    if summary.settings.compared_columns:
        book.comparison(summary)
    book.coded(summary)
    book.results(summary)
    losses = [f"{loss.format(count)} The CSV files have everything." for loss, count in book.losses.items() if count]
    book.notes([*_explanation(summary), *summary.notes, *losses])
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    for loss in losses:
        logger.warning("%s: %s", path.name, loss)


def _explanation(summary: Result) -> Iterator[str]:
    counts = summary.counts
    yield from filter(None, [title_of(summary)])
    yield f"Shares are of {Population.of(summary)}. Rows skipped: {counts.skipped:,} of {counts.rows:,}."
    if by_side := side_counts(summary):
        yield f"Matched comments on each side: {sides_in_words(by_side[None])}."
    yield from filter(None, [stances_in_words(summary)])
    yield "Results: a key point's count includes those under it. To change a key point, edit the sheet Key points."
    if summary.settings.compared_columns:
        yield "▲ and ▼ mark a group whose share differs from that of the others by more than chance."
        if estimates(summary):
            yield "A group's share is corrected by the audit where the sheet Comparison gives that as its basis."
    if since_earlier_wave(summary):
        yield "Change is in percentage points, without new key points or the audit. ▲ and ▼ mark one beyond chance."
    yield "Key points: an indented one lies under the one above it, and the subtree columns include those under it."
    yield "Coded rows: 1 means that the row matches the key point with that code, or one under it."
    yield "A model matched the comments, and it makes mistakes both ways, so counts are estimates."
    yield audit_in_words(estimates(summary).values(), len(summary.key_points))
    yield from filter(None, [obstacle(summary), *(groups.note for groups in groups_of(summary))])


class _Book(Workbook):
    def __init__(self, path: Path) -> None:
        super().__init__(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
        self.set_properties({"created": _CREATED})
        self.losses: Counter[str] = Counter()  # a sentence, and the number to put in it

    def key_points(self, summary: Result) -> None:
        table = sheets.key_points(summary)
        sheet, label = self._start(WORKBOOK_SHEET, table.header), table.header.index("text")
        for row, (style, cells) in enumerate(zip(self._indents(summary), table.rows, strict=True), 1):
            self._cells(sheet, row, cells, {label: style})

    def results(self, summary: Result) -> None:
        """The report's figures as one table, with a column for each group."""
        points, base, rows = in_tree_order(summary.key_points), Population.of(summary), subtree_rows(summary)
        share = "Weighted share" if base.weight_column else "Share"
        columns: dict[str, list[object]] = {
            "Code": [point.code for point in points],
            "Key point": [point.text for point in points],
            "Side or kind": [point.side or point.kind for point in points],
            "Comments": [point.subtree_comments for point in points],
            f"{share} (n = {base.comments:,})": [base.share(rows[point.id]) for point in points],
        }
        if audited := {id_: one for id_, one in estimates(summary).items() if not one.is_rough}:
            corrected = [getattr(audited.get(point.id), "estimate_share", None) for point in points]
            columns[f"{share} by the audit"] = corrected
        differences = {}
        for groups in groups_of(summary):
            for one in compare(summary, groups):
                own = columns.setdefault(title := f"{groups.column}: {one.group} (n = {one.base:,})", [])
                differences[title, len(own)] = one.difference
                own.append(one.share)
        if changes := since_earlier_wave(summary):
            found = [changes.get(point.id) for point in points]
            columns["Earlier wave"] = [one and one.earlier for one in found]
            columns["Change"] = [one and one.difference for one in found]
            differences |= {("Change", place): one.direction or "level" for place, one in enumerate(found) if one}
        sheet, titles = self._start("Results", list(columns), formats=False), list(columns)[:MAX_COLUMNS]
        sheet.set_column(1, 1, _WIDE["text"])
        marked = {difference: self.add_format({"num_format": form}) for difference, form in _MARKED_SHARES.items()}
        for place, indent in enumerate(self._indents(summary)):
            shares = {at: marked[differences.get((title, place), "")] for at, title in enumerate(titles[4:], 4)}
            self._cells(sheet, place + 1, [columns[title][place] for title in titles], {1: indent, **shares})

    def comparison(self, summary: Result) -> None:
        table = sheets.comparison(summary)
        sheet = self._start("Comparison", table.header)
        for row, cells in self._fitting(sheet, table):
            self._cells(sheet, row, cells)
        sheet.autofilter(0, 0, sheet.dim_rowmax, sheet.dim_colmax)

    def coded(self, summary: Result) -> None:
        table = sheets.coded(summary, typed_columns(summary))
        first_code, users = len(table.header) - len(summary.key_points), len(summary.columns)
        sheet = self._start("Coded rows", table.header, formats=False)
        sheet.set_column(users, users, _WIDE["text"])
        for column, point in enumerate(in_tree_order(summary.key_points), first_code):
            hint = {"validate": "any", "input_message": "".join(filter(str.isprintable, point.text))[:120]}
            sheet.data_validation(0, column, 0, column, hint)  # shown when the code's header is selected
        for row, cells in self._fitting(sheet, table):
            self._cells(sheet, row, cells[:first_code])
            sheet.write_flags(row, first_code, cells[first_code:])
        sheet.autofilter(0, 0, sheet.dim_rowmax, sheet.dim_colmax)

    def notes(self, lines: Sequence[str]) -> None:
        sheet = self.add_worksheet("Notes")
        sheet.set_column(0, 0, 110, self.add_format({"text_wrap": True}))
        for row, line in enumerate(lines):
            sheet.write_string(row, 0, encodable(line))

    def _indents(self, summary: Result) -> Iterator[Any]:
        """A format for each key point's text, as the tree reads."""
        depths = dict[int | None, int]({None: -1})
        for point in in_tree_order(summary.key_points):
            depth = depths[point.id] = depths[point.parent_id] + 1
            yield self.add_format({**_TEXT, "bold": not depth, "indent": 2 * depth, "text_wrap": True})

    def _start(self, name: str, header: Sequence[str], *, formats: bool = True) -> QuickWorksheet:
        sheet = self.add_worksheet(name, QuickWorksheet)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_row(0, 22)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for column, title in enumerate(header[:MAX_COLUMNS]):
            style = self.add_format({"num_format": _number_format(title)}) if formats else None
            sheet.set_column(column, column, _WIDE.get(title, min(max(len(title) + 4, 8), 30)), style)
        self._cells(sheet, 0, header[:MAX_COLUMNS], dict.fromkeys(range(len(header)), self.add_format(_HEADER)))
        loss = f"{name} lacks its last {{:,}} columns, as Excel holds {MAX_COLUMNS:,}."
        self.losses[loss] = len(header[MAX_COLUMNS:])
        return sheet

    def _fitting(self, sheet: QuickWorksheet, table: Sheet) -> Iterator[tuple[int, Sequence[object]]]:
        rows = iter(table.rows)
        yield from enumerate((cells[:MAX_COLUMNS] for cells in islice(rows, MAX_ROWS - 1)), 1)
        self.losses[f"{sheet.name} lacks its last {{:,}} rows, as Excel holds {MAX_ROWS:,}."] = sum(1 for _ in rows)

    def _cells(
        self, sheet: QuickWorksheet, row: int, cells: Sequence[Any], styles: dict[int, Any] | None = None
    ) -> None:
        for column, cell in enumerate(cells):
            style = styles and styles.get(column)
            if cell is None or cell == "":
                continue
            if not isinstance(cell, str):
                sheet.write(row, column, cell, style)
            elif sheet.write_string(row, column, encodable(cell), style) == _CUT:
                loss = f"{{:,}} of the cells in {sheet.name} are cut to Excel's {MAX_CHARACTERS:,} characters."
                self.losses[loss] += 1


def _number_format(column: str) -> str:
    if column in ("code", "parent_id", "merge_into", *_WIDE):
        return _TEXT["num_format"]
    found = [name for name, ends in _NUMBER_FORMATS.items() if f"_{column}".endswith(tuple(f"_{end}" for end in ends))]
    return found[-1] if found else "General"
