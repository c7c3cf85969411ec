"""The files of a saved summary."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from kpa.coding.embeddings import Embeddings
from kpa.errors import KpaError
from kpa.estimates.audit_order import AuditOrder
from kpa.frame import journal, storage
from kpa.frame.result import Result
from kpa.frame.supplied import SHEET, WORKBOOK
from kpa.report import page, sheets
from kpa.runtime.paths import folder_of
from kpa.tables.locking import locked_folder
from kpa.tables.staging import WAIT_SECONDS, staged_folder
from kpa.tables.writing import write_csv

logger = logging.getLogger(__name__)

REPORT = "report.html"
INDEX = "index.html"  # of a split, beside the folders of its parts
COMPARISON = "comparison.csv"
SPSS = "coded.sav"
EMBEDDINGS = "embeddings.npz"
OPTIONAL = (COMPARISON, SPSS, EMBEDDINGS)  # an earlier run's would not fit a summary that has none
_TABLES = {
    SHEET: sheets.key_points,
    "matches.csv": sheets.matches,
    "unmatched.csv": sheets.unmatched,
    "coded.csv": sheets.coded,
}
FILES = (storage.FILE_NAME, *_TABLES, WORKBOOK, REPORT, *OPTIONAL)


def save(summary: Result, out: Path, embeddings: Embeddings | None = None) -> None:
    """Replace the summary in `out`, all files together."""
    with staged_folder(out, obsolete=OPTIONAL) as scratch:
        check_review_stays(summary, out)
        write_files(summary, scratch, embeddings, is_listed=has_index_link(out))
    guard_review(summary, out)
    if any(has_index_link(report.parent) for report in out.glob(f"*/{REPORT}")):
        logger.warning("%s and its folders are of an earlier, split run. This summary is in %s.", out / INDEX, REPORT)


def check_review_stays(summary: Result, out: Path) -> None:
    """An audit's decisions outlast a later wave's frame or other comments, but its estimates don't."""
    journal.check_none_lost(out, summary.decisions.actions)
    audited = ""
    if (out / journal.FILE_NAME).exists() and not summary.decisions.population:
        with suppress(KpaError):
            audited = storage.read(out).decisions.population
    if audited:
        which = "these" if audited == AuditOrder.of(summary).population else "other"
        raise KpaError(
            f"{out} holds an audit of {which} comments, whose estimates this summary would lose. Name another folder, "
            f"or count the audited comments with --key-points {out}. To start afresh, delete {out / journal.FILE_NAME}."
        )


def guard_review(summary: Result, out: Path) -> None:
    """Once a reviewed summary is saved in `out`, one that lacks its review can't replace it."""
    if actions := summary.decisions.actions:
        with locked_folder(out, wait=WAIT_SECONDS):
            journal.guard(out, actions[-1])


def warn_of_frames(out: Path, *, is_split: bool) -> None:
    """Before a run without a frame replaces a summary, or the parts of a split, that was counted with one."""
    for one in filter(has_index_link, sorted(out.glob("*/"))) if is_split else [out]:
        with suppress(KpaError):
            if storage.read(one).settings.key_points:
                logger.warning(
                    "The key points in %s will be replaced. To count them again, add --key-points %s.", one, one
                )


def write_files(summary: Result, folder: Path, embeddings: Embeddings | None, *, is_listed: bool) -> None:
    """Write every file of a summary straight into a folder. One that an index lists links back to it."""
    from kpa.report import workbook

    tables = _TABLES | ({COMPARISON: sheets.comparison} if summary.settings.compared_columns else {})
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
    report = page.render(summary, f"../{INDEX}" if is_listed else None)
    (folder / REPORT).write_text(report, encoding="utf-8", errors="replace")


def read_embeddings(path: Path) -> Embeddings | None:
    """Those saved in a folder, or beside a file."""
    return Embeddings.read(folder_of(path) / EMBEDDINGS)


def has_index_link(out: Path) -> bool:
    """Whether the index of a split, beside this folder, lists it."""
    out = out.resolve()
    try:
        return f'href="{quote(os.fsencode(out.name))}/{REPORT}"'.encode() in (out.parent / INDEX).read_bytes()
    except OSError:
        return False
