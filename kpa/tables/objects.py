"""Tables from what a Python program holds: a DataFrame, a Dataset, a dict of columns, rows or just the texts."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from kpa.errors import KpaError
from kpa.runtime.strings import encodable
from kpa.tables.cells import cell_text
from kpa.tables.limits import check_column
from kpa.tables.table import PLAIN_COLUMN, Table, as_question, listed, unique_names

logger = logging.getLogger(__name__)

_NOT_LINES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet", ".sav")


def table_of(data: Any) -> Table:
    columns = _columns(data)
    names = unique_names(str(name) for name, _ in columns)
    table = Table({name: _cells(name, values) for name, (_, values) in zip(names, columns, strict=True)})
    if len(set(map(len, table.columns.values()))) != 1:
        raise KpaError("A table needs at least one column, and its columns must be equally long.")
    is_series = hasattr(data, "isna") and not hasattr(data, "columns")
    question = is_series and as_question(str(getattr(data, "name", "")))
    return Table(table.columns, {PLAIN_COLUMN: question}) if question else table


def _columns(data: Any) -> list[tuple[Any, Any]]:
    if isinstance(names := getattr(data, "column_names", None), Mapping):
        if len(names) != 1:
            raise KpaError(f"The dataset has the splits {listed(names)}. Give one of them, as in dataset['train'].")
        return _columns(*data.values())
    if names:
        return [(name, data[name]) for name in names]
    if isinstance(data, Mapping):
        _warn_of_other_indexes(data)
    if hasattr(data, "columns") or isinstance(data, Mapping):
        return list(data.items())
    if hasattr(data, "read") and str(getattr(data, "name", "")).lower().endswith(_NOT_LINES):
        raise KpaError(f"An open file is read as one comment a line, which {data.name} is not. Give its path.")
    return _from_rows(data)


def _warn_of_other_indexes(columns: Mapping[Any, Any]) -> None:
    """pandas would join such columns by their labels."""
    indexes = {name: list(map(str, values.keys())) for name, values in columns.items() if hasattr(values, "keys")}
    first = next(iter(indexes), None)
    if others := [name for name, index in indexes.items() if index != indexes[first]]:
        logger.warning(
            "The columns are joined by position, but the index of %s is not that of %r. "
            "To join them by their indexes, give pandas.DataFrame(columns).",
            listed(others),
            first,
        )


def _from_rows(data: Any) -> list[tuple[Any, Any]]:
    """The columns of records, or of rows with no names; anything else is one column."""
    if fields := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in fields]
    if hasattr(data, "isna") or isinstance(data, str | bytes) or not isinstance(data, Iterable):
        return [(PLAIN_COLUMN, data)]
    rows = [_as_record(row) for row in data]
    names = dict.fromkeys(name for row in rows for name in row) or [PLAIN_COLUMN]
    return [(name, [row.get(name) for row in rows]) for name in names]


def _as_record(row: Any) -> Mapping[Any, Any]:
    if isinstance(row, Mapping):
        return row
    if hasattr(row, "_asdict"):
        return dict(row._asdict())
    cells = list(row) if isinstance(row, list | tuple) or getattr(row, "shape", None) else [row]
    if len(cells) == 1:
        return {} if cells[0] is None else {PLAIN_COLUMN: cells[0]}
    return {f"column {place}": cell for place, cell in enumerate(cells, start=1)}


def _cells(name: str, values: Any) -> list[str]:
    if hasattr(values, "isna"):  # pandas has missing values of its own
        values = [None if is_missing else value for value, is_missing in zip(values, values.isna(), strict=True)]
    elif isinstance(values, Mapping):  # by index, as `DataFrame.to_dict` gives a column
        values = values.values()
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise KpaError(f"Expected a list of values for {name!r}, and got {type(values).__name__}.")
    # A string keeps its line ends, so that a match's span slices the caller's own text.
    cells = [encodable(value) if isinstance(value, str) else cell_text(value) for value in values]
    check_column(name, cells)
    return cells
