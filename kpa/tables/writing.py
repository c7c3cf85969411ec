"""CSV files that a spreadsheet opens properly, and in which text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_GUARD = "'"
# Text that already starts with the guard gets one more, so that `unguard` can tell the two apart.
_FORMULA = re.compile(r"'*(\s*[-+=@]|[\t\r])")
_NUMBER_OR_ID = re.compile(r"[-+]([\d.,]*([eE][-+]?\d+)?%?|[^\W\d]*\d\w*)|@\w+")
_CELL_REFERENCE = re.compile(r"[-+@]([a-z]{1,3}\d+|r\d*c\d*)", re.IGNORECASE)  # it would pass for an id


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 with the byte-order mark that Excel needs. None is an empty cell."""
    with Path(path).open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(guard, header))
        writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def guard(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it as a formula."""
    return _GUARD + text if _is_formula(text) else text


def unguard(text: str) -> str:
    """The text that `guard` was given."""
    return text[1:] if text.startswith(_GUARD) and _is_formula(text[1:]) else text


def _is_formula(text: str) -> bool:
    if not _FORMULA.match(text):
        return False
    return bool(_CELL_REFERENCE.fullmatch(text)) or not _NUMBER_OR_ID.fullmatch(text)
