"""Tables from what a Python program holds: a DataFrame, a Dataset, a dict of columns or just the texts."""

from collections.abc import Iterable, Mapping
from typing import Any

from kpa.errors import KpaError
from kpa.tables.cells import cell_text
from kpa.tables.limits import check_cells, check_rows
from kpa.tables.table import PLAIN_COLUMN, Table, unique_names


def table_of(data: Any) -> Table:
    if hasattr(data, "column_names"):
        columns = [(name, data[name]) for name in data.column_names]
    elif hasattr(data, "columns") or isinstance(data, Mapping):
        columns = list(data.items())
    else:
        columns = [(PLAIN_COLUMN, data)]
    names = unique_names(str(name) for name, _ in columns)
    table = Table({name: _cells(name, values) for name, (_, values) in zip(names, columns, strict=True)})
    if len(set(map(len, table.columns.values()))) != 1:
        raise KpaError("A table needs at least one column, and its columns must be equally long.")
    return table


def _cells(name: str, values: Any) -> list[str]:
    if hasattr(values, "notna"):  # pandas has missing values of its own
        values = values.astype(object).where(values.notna(), None)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise KpaError(f"Expected a list of values for {name!r}, and got {type(values).__name__}.")
    # A string keeps its line ends, so that a match's span slices the caller's own text.
    cells = [
        value.encode(errors="replace").decode() if isinstance(value, str) else cell_text(value) for value in values
    ]
    check_rows(len(cells))
    check_cells(name, cells)
    return cells
