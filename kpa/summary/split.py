"""Saving one summary for each value of a column, with an index page."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from kpa.frame import journal
from kpa.frame.records import PartName
from kpa.report import page
from kpa.summary import folder
from kpa.summary.summary import Summary
from kpa.tables.staging import staged_folder

_NAME_LENGTH = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def save_split(summaries: Mapping[str, Summary], column: str, out: str | Path) -> None:
    """Write a folder for each value of `column`, and `index.html`. A failure leaves earlier ones whole."""
    names = folder_names(summaries)
    obsolete = [Path(name, file) for name in names.values() for file in folder.OPTIONAL]
    with staged_folder(out, obsolete=obsolete) as scratch:
        for value, summary in summaries.items():
            journal.check_none_lost(Path(out, names[value]), summary.decisions.actions)
            (scratch / names[value]).mkdir()
            part = replace(summary, part=PartName(column, value))
            folder.write_files(part, scratch / names[value], summary.embeddings, is_listed=True)
        links = {value: f"{name}/{folder.REPORT}" for value, name in names.items()}
        index = page.render_index(summaries, column, links)
        (scratch / folder.INDEX).write_text(index, encoding="utf-8", errors="replace")


def folder_names(values: Iterable[str]) -> dict[str, str]:
    """For each value a short name that is safe on any file system, whatever the order of the values."""
    names: dict[str, str] = {}
    for value in sorted(values):
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", value).casefold())
        stem = "-".join(words)[:_NAME_LENGTH].rstrip("-") or "blank"
        name, number = stem, 1
        while name in names.values() or _RESERVED_ON_WINDOWS.fullmatch(name):
            number += 1
            name = f"{stem}-{number}"
        names[value] = name
    return names
