"""`summary.json`: writing it, and reading any released version with every type and reference checked."""

import json
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from kpa.errors import KpaError
from kpa.frame.codes import with_codes
from kpa.frame.records import POINT, Match, Span
from kpa.frame.result import Result
from kpa.frame.tree import in_tree_order

FILE_NAME = "summary.json"
FORMAT_VERSION = 2

# What a person looks for comes first, and the bulk after it.
_HEAD = ("counts", "threshold", "model", "settings", "notes", "key_points")


def write(summary: Result, path: Path) -> None:
    """Write one section on each line, so that only one is in memory as text at a time."""
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f'{{"format_version": {FORMAT_VERSION}')
        for name in dict.fromkeys([*_HEAD, *(field.name for field in fields(Result))]):
            section = json.dumps(getattr(summary, name), ensure_ascii=False, allow_nan=False, default=_plain)
            file.write(f',\n "{name}": {section}')
        file.write("}\n")


def read(path: Path) -> Result:
    """What is saved at `path`, a folder or the file itself. Unknown keys are dropped, and absent ones take defaults."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.is_file():
        raise KpaError(f"There is no saved summary at {file}. Name a folder that holds a {FILE_NAME}.")
    try:
        document = json.loads(file.read_bytes())
        if (version := document["format_version"]) <= FORMAT_VERSION:
            result = msgspec.convert(document, Result)
            return _checked(_from_version_1(result) if version == 1 else result)
    except (LookupError, TypeError, ValueError, RecursionError, msgspec.ValidationError) as error:
        if file.suffix.lower() != ".json":
            raise KpaError(f"{file} is no saved summary. Name the folder that holds a {FILE_NAME}.") from None
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise KpaError(
            f"{file} is damaged or is not a summary ({cause}). Restore it, or summarise again into another folder. "
            "To keep its key points, copy its sheet of them elsewhere, and give that as --key-points."
        ) from None
    raise KpaError(f"{file} has format {version}, and this kpa reads up to {FORMAT_VERSION}. Upgrade kpa.")


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return value.item()  # a NumPy scalar


def _from_version_1(result: Result) -> Result:
    """It had no codes, counted each key point by its text alone, and compared dates as they were written."""
    key_points = [replace(point, counted_as=point.text, kind=POINT) for point in with_codes(result.key_points)]
    return replace(result, key_points=tuple(key_points), settings=replace(result.settings, period="none"))


def _checked(summary: Result) -> Result:
    texts, key_points, wave = summary.texts, summary.key_points, summary.earlier_wave
    rows, ids = range(len(texts)), range(len(key_points))
    pairs = summary.matches + summary.near_misses + summary.nearest + (summary.before_audit or ())
    spans: tuple[Match | Span, ...] = (*pairs, *summary.sentences)
    checks = {
        "a column is not text for every row": all(len(cells) == len(rows) for cells in summary.columns.values()),
        "its key points are not a tree": [point.id for point in key_points] == list(ids)
        and len(in_tree_order(key_points)) == len(ids),
        "two key points share a code": len({point.code for point in key_points}) == len(ids),
        "a match has no key point or score": all(p.key_point_id in ids and 0 <= p.score <= 1 for p in pairs),
        "a span lies outside the texts": all(
            span.row in rows and 0 <= span.start <= span.end <= len(texts[span.row]) for span in spans
        ),
        "its input rows are not one for each row": len(summary.input_rows) in (0, len(rows)),
        "its sides are not one for each row": len(summary.row_sides) in (0, len(rows)),
        "its sentences' sides are not one for each": len(summary.sentence_sides) in (0, len(summary.sentences)),
        "its sentences' doubts are not one for each": len(summary.sentence_doubts) in (0, len(summary.sentence_sides)),
        "a doubt is no chance": all(0 <= doubt <= 1 for doubts in summary.sentence_doubts for doubt in doubts),
        "its audit is not of its comments": all(
            len(scores.places) == len(scores.chances)
            and all(0 <= place < len(rows) - len(summary.skipped) for place in scores.places + scores.known)
            for scores in (*summary.decisions.forecasts.values(), *summary.decisions.tested.values())
        ),
        "a skipped row does not exist": all(skip.row in rows for skip in summary.skipped),
        "its model has no loose threshold": "loose" in summary.model.thresholds,
        "a row of the earlier wave does not exist": wave is None
        or all(0 <= row < len(wave.weights) for own in wave.rows.values() for row in own),
    }
    for fault, passed in checks.items():
        if not passed:
            raise ValueError(fault)
    return summary
