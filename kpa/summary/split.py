"""Saving one summary for each value of a column, with an index page."""

import json
import logging
import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from kpa.frame import storage
from kpa.frame.records import PartName
from kpa.report import page
from kpa.summary import folder
from kpa.summary.summary import Summary
from kpa.tables.staging import staged_folder
from kpa.tables.table import fold

logger = logging.getLogger(__name__)

_NAME_LENGTH = 40
_START_LENGTH, _END_LENGTH = 14, 16  # what a longer value keeps, beside its checksum
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")

Folders = Mapping[str, str]  # names, by value


def save_split(summaries: Mapping[str, Summary], column: str, out: str | Path, own: Folders | None = None) -> None:
    """Write a folder for each value of `column`, and `index.html`. A failure leaves earlier ones whole.

    The index also lists the summaries of any other values that have their `own` folders there.
    """
    names = folder_names(summaries, out, own)
    others = {value: name for value, name in (own or {}).items() if name not in names.values()}
    listed = {**summaries, **{value: storage.read(Path(out, name)) for value, name in others.items()}}
    obsolete = [Path(name, file) for name in names.values() for file in folder.OPTIONAL]
    with staged_folder(out, obsolete=obsolete) as scratch:
        for value, summary in summaries.items():
            folder.check_review_stays(summary, Path(out, names[value]))
            (scratch / names[value]).mkdir()
            part = replace(summary, part=PartName(column, value))
            folder.write_files(part, scratch / names[value], summary.embeddings, is_listed=True)
        links = {value: f"{name}/{folder.REPORT}" for value, name in (names | others).items()}
        index = page.render_index(listed, column, links, earlier=others)
        (scratch / folder.INDEX).write_text(index, encoding="utf-8", errors="replace")
    for value, summary in summaries.items():
        folder.guard_review(summary, Path(out, names[value]))
    if Path(out, storage.FILE_NAME).exists():
        logger.warning(
            "%s and the sheets beside it are of an earlier, whole summary. This run's are listed in %s.",
            *(Path(out, folder.REPORT), folder.INDEX),
        )


def folder_names(values: Iterable[str], out: str | Path | None = None, own: Folders | None = None) -> dict[str, str]:
    """For each value a short name that is safe on any file system, whatever the order of the values.

    A value keeps its `own` folder, and none gets a folder of `out` that holds another's summary.
    """
    values, own = sorted(values), {fold(value): name for value, name in (own or {}).items()}
    names = {value: own[fold(value)] for value in values if fold(value) in own}
    for value in [value for value in values if value not in names]:
        stem = _stem(value)
        numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        free = (
            name
            for name in numbered
            if name not in (*names.values(), *own.values()) and not _RESERVED_ON_WINDOWS.fullmatch(name)
        )
        names[value] = next(name for name in free if out is None or not _holds_another(Path(out, name), value))
    return names


def _stem(value: str) -> str:
    text = fold(value)
    marks = "".join(f"|{character}" for character in set(text) if unicodedata.category(character).startswith("M"))
    stem = "-".join(re.findall(rf"[^\W_](?:[^\W_]{marks})*", text)) or "blank"
    if len(stem) <= _NAME_LENGTH:
        return stem
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f"{stem[:_START_LENGTH].rstrip('-')}-{stem[-_END_LENGTH:].lstrip('-')}-{checksum:08x}"


def _holds_another(place: Path, value: str) -> bool:
    """A summary that was saved there by itself is the value's if the index lists it, or if that is its column."""
    try:
        saved = json.loads((place / storage.FILE_NAME).read_bytes())
        if part := saved.get("part"):
            return fold(part["value"]) != fold(value)
        return not (folder.has_index_link(place) or fold(saved["settings"]["text_column"] or "") == fold(value))
    except (OSError, LookupError, AttributeError, TypeError, ValueError):
        return False
