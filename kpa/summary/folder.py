"""The files of a saved summary."""

from pathlib import Path

from kpa.frame import storage
from kpa.frame.result import Result
from kpa.report import page, sheets
from kpa.tables.staging import staged_folder
from kpa.tables.writing import write_csv

REPORT = "report.html"
COMPARISON = "comparison.csv"


def save(summary: Result, out: Path) -> None:
    """Replace the summary in `out`, all files together."""
    with staged_folder(out, obsolete=[COMPARISON]) as scratch:
        write_files(summary, scratch)


def write_files(summary: Result, folder: Path) -> None:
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
    (folder / REPORT).write_text(page.render(summary), encoding="utf-8", errors="replace")
