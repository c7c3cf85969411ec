"""The files of a saved summary."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from kpa.summary import report, sheets, storage
from kpa.tables.staging import staged_folder
from kpa.tables.writing import write_csv

if TYPE_CHECKING:
    from kpa.summary.summary import Summary

REPORT = "report.html"
COMPARISON = "comparison.csv"


def save(summary: Summary, out: Path) -> None:
    """Replace the summary in `out`, all files together."""
    with staged_folder(out, obsolete=[COMPARISON]) as scratch:
        write_files(summary, scratch)


def write_files(summary: Summary, folder: Path) -> None:
    """Write every file of a summary straight into a folder."""
    tables = {
        "key_points.csv": sheets.key_points,
        "matches.csv": sheets.matches,
        "unmatched.csv": sheets.unmatched,
    }
    if summary.settings.compare_by is not None:
        tables[COMPARISON] = sheets.comparison
    storage.write(summary, folder / storage.FILE_NAME)
    for name, make in tables.items():
        sheet = make(summary)
        write_csv(folder / name, sheet.header, sheet.rows)
    (folder / REPORT).write_text(report.render(summary), encoding="utf-8", errors="replace")
