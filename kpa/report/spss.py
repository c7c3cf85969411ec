"""`coded.sav`: the coded rows for SPSS, with each key point as its variable's label."""

import logging
import re
from collections.abc import Iterable
from itertools import chain, count
from math import nan
from pathlib import Path

import pyreadstat

from kpa.errors import KpaError
from kpa.frame.result import Result
from kpa.frame.tree import in_tree_order
from kpa.report import sheets
from kpa.report.typed_columns import typed_columns

logger = logging.getLogger(__name__)

MAX_TEXT_BYTES, _LABEL_BYTES = 32_767, 255  # SPSS's

_NAME_BYTES = 56  # of 64, which leaves room for a number
_RESERVED = ("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")
_MENTIONS: dict[float, str] = {0: "Not mentioned", 1: "Mentioned"}


def write(summary: Result, path: Path) -> None:
    """A column whose name SPSS would refuse gets another, and keeps its own as the label."""
    table = sheets.coded(summary, typed_columns(summary))
    first_code, names = len(table.header) - len(summary.key_points), variable_names(table.header)
    labels = [*table.header[:first_code], *(point.text for point in in_tree_order(summary.key_points))]
    rows = ([_cut(cell, MAX_TEXT_BYTES) if isinstance(cell, str) else cell for cell in row] for row in table.rows)
    cells = chain(summary.texts, *summary.columns.values())
    long_cells = sum(len(cell.encode(errors="replace")) > MAX_TEXT_BYTES for cell in cells)
    codes, frame = names[first_code:], sheets.Sheet(names, rows).frame()
    frame[codes] = frame[codes].astype(float)
    frame.loc[[skip.row for skip in summary.skipped], codes] = nan  # so that SPSS has the report's base
    try:
        pyreadstat.write_sav(
            frame,
            path,
            column_labels=[_cut(label, _LABEL_BYTES) for label in labels],
            row_compress=True,
            variable_value_labels=dict.fromkeys(codes, _MENTIONS),
            variable_measure=dict.fromkeys(codes, "nominal"),
            variable_format=dict.fromkeys(codes, "F1.0"),
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise KpaError(f"Cannot write {path.name} ({error}). Leave out --export, and import coded.csv.") from None
    if long_cells:
        loss = f"{long_cells:,} of the cells are cut to SPSS's {MAX_TEXT_BYTES:,} bytes"
        logger.warning("%s: %s. coded.csv has everything.", path.name, loss)


def variable_names(columns: Iterable[str]) -> list[str]:
    """Each starts with a letter, holds only letters, digits and `_`, and is unique whatever its case."""
    taken, names = set(_RESERVED), []
    for column in columns:
        stem = "_".join(re.findall(r"\w+", column))
        stem = _cut(stem if stem[:1].isalpha() else f"v{stem}", _NAME_BYTES).rstrip("_")
        candidates = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        names.append(next(name for name in candidates if name.casefold() not in taken))
        taken.add(names[-1].casefold())
    return names


def _cut(text: str, size: int) -> str:
    """SPSS ends a text at a null character."""
    return text.replace("\0", " ").encode(errors="replace")[:size].decode(errors="ignore")
