"""JSON and JSON Lines."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.advice import warn
from kpa.tables.cells import cell_text
from kpa.tables.grid import to_table
from kpa.tables.rows import Row
from kpa.tables.table import PLAIN_COLUMN, USUAL_TEXT_NAMES, Table, fold, listed

# Fractions stay as they were written, and NaN is a missing value. `int` refuses a number of thousands of digits.
_DECODER = json.JSONDecoder(
    parse_float=str,
    parse_int=lambda digits: int(digits) if len(digits) < sys.int_info.str_digits_check_threshold else digits,
    parse_constant=lambda _: None,
    strict=False,
)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def read_json(text: str, text_column: str | None) -> Table:
    """The columns of a list of records, rows or strings, or of one such value on each line."""
    try:
        values = list(_values(text))
        records = _records(values[0]) if len(values) == 1 else values
        limits.check_rows(len(records))
        if records and all(isinstance(record, list) for record in records):
            return to_table([Row(n, list(map(cell_text, row))) for n, row in enumerate(records, start=1)], text_column)
        rows = [dict(_fields(record)) for record in records]
    except json.JSONDecodeError as error:
        raise KpaError(
            f"line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
            "Remove any comment, code fence or trailing comma there, or export the file again."
        ) from None
    except RecursionError:
        raise KpaError("its JSON is nested too deeply. Give a list of flat records.") from None
    names = dict.fromkeys(name for row in rows for name in row) or [PLAIN_COLUMN]
    limits.check_shape(len(rows), len(names))
    return Table({name: [row.get(name, "") for row in rows] for name in names})


def _values(text: str) -> Iterator[Any]:
    end = 0
    while start := _NOT_SPACE.search(text, end):
        value, end = _DECODER.raw_decode(text, start.start())
        yield value


def _records(document: Any) -> list[Any]:
    """The rows of a single JSON value, in the shapes that APIs and pandas write."""
    match document:
        case list():
            return document
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            return [dict(zip(names, row if isinstance(row, list) else [row], strict=False)) for row in rows]
        case dict() if document and all(isinstance(value, dict) for value in document.values()):
            return _from_objects(document)
        case dict():
            return _from_lists(document)
        case _:
            return [document]


def _from_objects(document: dict[str, dict[str, Any]]) -> list[Any]:
    """Columns keyed by row number or id, a wrapper around the real document, or records keyed by id."""
    first, *others = sorted(document.values(), key=bool, reverse=True)  # an empty one shows no shape
    names, ids = (USUAL_TEXT_NAMES.intersection(map(fold, keys)) for keys in (document, first))
    has_same_keys = others and all(other.keys() == first.keys() for other in others if other)
    is_table = names and not ids and has_same_keys and not _lists(document)
    if all(map(str.isdigit, first)) or is_table:
        rows = dict.fromkeys(row for cells in document.values() for row in cells)
        return [{name: cells.get(row) for name, cells in document.items()} for row in rows]
    if not others:
        return _records(first)
    alike = any(isinstance(first[name], str) and all(name in other for other in others) for name in first)
    if not alike and [len(cells) > len(document) for cells in _lists(document).values()].count(True) == 1:
        return _from_lists(document)
    return [{"key": key, **record} for key, record in document.items()]


def _from_lists(document: dict[str, Any]) -> list[Any]:
    """The one list of records in an object, or lists of equal length as its columns."""
    nested = _lists(document)
    is_record = any(fold(name) in USUAL_TEXT_NAMES and isinstance(value, str) for name, value in document.items())
    lists = {name: cells for name, cells in nested.items() if name in document} or ({} if is_record else nested)
    kinds = (dict, list) if len(lists) == 1 else (dict,)  # beside others, a list of lists is a column
    of_records = [cells for cells in lists.values() if isinstance(cells[0], kinds)]
    if len(of_records) == 1:
        if longer := [name for name, cells in nested.items() if len(cells) > len(of_records[0])]:
            warn(f"The list {listed(longer)} is left out. If it holds the comments, keep only that.")
        return of_records[0]
    if of_records or len(set(map(len, lists.values()))) > 1:
        raise KpaError(f"it holds several lists ({', '.join(lists)}). Keep only the list of comments.")
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)] or [document]


def _lists(document: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    """The filled lists in an object and in the objects within it."""
    found: dict[str, list[Any]] = {}
    for name, value in document.items():
        if isinstance(value, dict):
            found |= _lists(value, f"{prefix}{name}.")
        elif isinstance(value, list) and value:
            found[prefix + name] = value
    return found


def _fields(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """A record's cells; those of a nested one are named `outer.inner`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{name}.{cell_text(key)}" if name else cell_text(key))
    elif name or value is not None:
        yield name or PLAIN_COLUMN, cell_text(value)
