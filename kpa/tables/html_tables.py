"""The tables of a web page, which is what many tools save under the name `.xls`."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from kpa.errors import KpaError
from kpa.tables.rows import Row
from kpa.tables.sheets import Merge, Sheet

_DOCUMENT = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|style|body|table)\b", re.IGNORECASE)
_TABLE = re.compile(r"<table\b", re.IGNORECASE)
_NO_SECTION = re.compile(r"<(?=!\[(?!(?:if|else|endif|cdata)(?![\w.-])))", re.IGNORECASE)  # the parser stops at these
_CELLS = ("td", "th")
_BREAKS = ("br", "p", "div", "li")
_UNSHOWN = ("script", "style")
_MAX_SPAN = {"colspan": 1000, "rowspan": 65534}  # as in the HTML standard
_SPACE = re.compile(r"[ \t\n\f]+")


def is_markup(text: str, suffix: str) -> bool:
    """Whether the text is a whole document, rather than comments with tags in them."""
    signs = [_DOCUMENT.match(text), _TABLE.search(text), suffix in (".xls", ".html", ".htm", ".xml")]
    return sum(map(bool, signs)) >= 2


def html_sheets(text: str) -> list[Sheet]:
    """A sheet for each table, named by its number."""
    parser = _Parser()
    parser.feed(_NO_SECTION.sub("&lt;", text))
    parser.close()
    sheets = [table.sheet(f"table {number}") for number, table in enumerate(parser.tables, start=1)]
    if not any(sheet.rows for sheet in sheets):
        raise KpaError("it is XML, or a web page with no table. Save it as xlsx or CSV.")
    return sheets


@dataclass
class _Table:
    rows: list[list[list[str]]] = field(default_factory=list)  # each cell is its pieces of text
    merges: list[Merge] = field(default_factory=list)
    covered_until: dict[int, int] = field(default_factory=dict)  # for a column, the last line that a cell spans
    cell: list[str] | None = None

    def open_cell(self, width: int, height: int) -> None:
        row, line = self.rows[-1], len(self.rows)
        while self.covered_until.get(len(row), 0) >= line:
            row.append([])
        if height > 1:
            self.merges.append(Merge(len(row), line, line + height - 1))
            self.covered_until |= dict.fromkeys(range(len(row), len(row) + width), line + height - 1)
        self.cell = []
        row += [self.cell, *[[]] * (width - 1)]

    def sheet(self, name: str) -> Sheet:
        rows = (Row(line, list(map(_text, cells))) for line, cells in enumerate(self.rows, start=1))
        return Sheet(name, [row for row in rows if row.filled()], self.merges)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self._open = [_Table()]  # the first takes what lies outside every table
        self._shown = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        table = self._open[-1]
        self._shown = tag not in _UNSHOWN
        if tag == "table":
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        elif tag == "tr" or (tag in _CELLS and not table.rows):
            table.rows.append([])
        if tag in _CELLS:
            table.open_cell(_span(dict(attrs), "colspan"), _span(dict(attrs), "rowspan"))
        elif tag in _BREAKS and table.cell is not None:
            table.cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._shown = True
        if tag == "table" and len(self._open) > 1:
            self._open.pop()
        elif tag in (*_CELLS, "tr"):
            self._open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if self._shown and (cell := self._open[-1].cell) is not None:
            cell.append(_SPACE.sub(" ", data))


def _span(attributes: dict[str, str | None], name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", attributes.get(name) or "")
    return min(max(1, int(digits[1])), _MAX_SPAN[name]) if digits else 1


def _text(pieces: list[str]) -> str:
    return "\n".join(line.strip() for line in "".join(pieces).strip().split("\n"))
