"""`summary.json`: writing it, and reading it back with every reference checked."""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

from kpa.errors import KpaError
from kpa.frame.records import KeyPoint, Match, ModelRecord, Skipped, Span
from kpa.frame.result import Result
from kpa.frame.settings import Settings
from kpa.frame.tree import in_tree_order

FILE_NAME = "summary.json"
FORMAT_VERSION = 1

# What a person looks for comes first, and the bulk last.
_HEAD = ("counts", "threshold", "model", "settings", "notes", "key_points")
_BULK = ("matches", "near_misses", "skipped", "sentences", "texts", "columns")

Record = TypeVar("Record")


def write(summary: Result, path: Path) -> None:
    """Write one section on each line, so that only one is in memory as text at a time."""
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f'{{"format_version": {FORMAT_VERSION}')
        for name in _HEAD + _BULK:
            section = json.dumps(getattr(summary, name), ensure_ascii=False, allow_nan=False, default=_plain)
            file.write(f',\n "{name}": {section}')
        file.write("}\n")


def read_fields(path: Path) -> dict[str, Any]:
    """The fields of the `Summary` that is saved at `path`, a folder or the file itself."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.is_file():
        raise KpaError(f"There is no saved summary at {file}. Name a folder that holds a {FILE_NAME}.")
    try:
        document = json.loads(file.read_bytes())
        if (version := document["format_version"]) <= FORMAT_VERSION:
            return _checked(_fields(document))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise KpaError(f"{file} is damaged or is not a summary ({cause}). Summarise again.") from None
    raise KpaError(f"{file} has format {version}, and this kpa reads up to {FORMAT_VERSION}. Upgrade kpa.")


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return value.item()  # a NumPy scalar


def _fields(document: dict[str, Any]) -> dict[str, Any]:
    return {
        "texts": tuple(document["texts"]),
        "columns": document["columns"],
        "sentences": _records(Span, document["sentences"]),
        "key_points": _records(KeyPoint, document["key_points"]),
        "matches": _records(Match, document["matches"]),
        "near_misses": _records(Match, document["near_misses"]),
        "skipped": _records(Skipped, document["skipped"]),
        "threshold": float(document["threshold"]),
        "model": _records(ModelRecord, [document["model"]])[0],
        "settings": _records(Settings, [document["settings"]])[0],
        "notes": tuple(document.get("notes", ())),
    }


def _records(kind: type[Record], items: list[dict[str, Any]]) -> tuple[Record, ...]:
    """Unknown keys are dropped and missing ones take their default, so that releases can add fields."""
    known = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return tuple(
        kind(**{key: tuple(v) if isinstance(v, list) else v for key, v in item.items() if key in known})
        for item in items
    )


def _checked(summary: dict[str, Any]) -> dict[str, Any]:
    texts, key_points = summary["texts"], summary["key_points"]
    rows, ids = range(len(texts)), range(len(key_points))
    pairs = summary["matches"] + summary["near_misses"]
    checks = {
        "a column is not text for every row": all(
            len(cells) == len(rows) and all(isinstance(cell, str) for cell in cells)
            for cells in (texts, *summary["columns"].values())
        ),
        "its key points are not a tree": [point.id for point in key_points] == list(ids)
        and len(in_tree_order(key_points)) == len(ids),
        "a match has no key point or score": all(p.key_point_id in ids and 0 <= p.score <= 1 for p in pairs),
        "a span lies outside the texts": all(
            span.row in rows and 0 <= span.start <= span.end <= len(texts[span.row])
            for span in pairs + summary["sentences"]
        ),
        "a skipped row does not exist": all(skip.row in rows for skip in summary["skipped"]),
        "its model has no loose threshold": "loose" in summary["model"].thresholds,
    }
    for fault, passed in checks.items():
        if not passed:
            raise ValueError(fault)
    return summary
