"""The files of a saved summary."""

from pathlib import Path

from kpa.coding.embeddings import Embeddings
from kpa.frame import journal, storage
from kpa.frame.result import Result
from kpa.frame.supplied import SHEET, WORKBOOK
from kpa.report import page, sheets
from kpa.tables.staging import staged_folder
from kpa.tables.writing import write_csv

REPORT = "report.html"
COMPARISON = "comparison.csv"
SPSS = "coded.sav"
EMBEDDINGS = "embeddings.npz"
OPTIONAL = (COMPARISON, SPSS, EMBEDDINGS)  # an earlier run's would not fit a summary that has none
FILES = (storage.FILE_NAME, SHEET, "matches.csv", "unmatched.csv", "coded.csv", WORKBOOK, REPORT, *OPTIONAL)


def save(summary: Result, out: Path, embeddings: Embeddings | None = None) -> None:
    """Replace the summary in `out`, all files together."""
    with staged_folder(out, obsolete=OPTIONAL) as scratch:
        journal.check_none_lost(out, summary.decisions.actions)
        write_files(summary, scratch, embeddings)


def write_files(summary: Result, folder: Path, embeddings: Embeddings | None, part: page.Part | None = None) -> None:
    """Write every file of a summary straight into a folder."""
    from kpa.report import workbook

    tables = {
        SHEET: sheets.key_points,
        "matches.csv": sheets.matches,
        "unmatched.csv": sheets.unmatched,
        "coded.csv": sheets.coded,
    }
    if summary.settings.compared_columns:
        tables[COMPARISON] = sheets.comparison
    storage.write(summary, folder / storage.FILE_NAME)
    for name, make in tables.items():
        sheet = make(summary)
        write_csv(folder / name, sheet.header, sheet.rows)
    if embeddings:
        embeddings.write(folder / EMBEDDINGS)
    workbook.write(summary, folder / WORKBOOK)
    if summary.settings.export == "sav":
        from kpa.report import spss

        spss.write(summary, folder / SPSS)
    (folder / REPORT).write_text(page.render(summary, part), encoding="utf-8", errors="replace")


def read_embeddings(path: Path) -> Embeddings | None:
    """Those saved in a folder, or beside a file."""
    return Embeddings.read((path if path.is_dir() else path.parent) / EMBEDDINGS)
