"""SPSS files, with labels in place of codes."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.cells import cell_text
from kpa.tables.isolation import Crashed, isolated
from kpa.tables.table import Table


def read_spss(data: bytes) -> Table:
    """A variable's label is its question, and a value that the file declares missing is an empty cell."""
    try:
        return isolated(_read, data)
    except Crashed as error:
        raise _damaged(error) from None


def _read(data: bytes) -> Table:
    import pyreadstat

    try:
        _, about = pyreadstat.read_sav(BytesIO(data), metadataonly=True, output_format="dict")
        limits.check_rows(about.number_rows or 0)
        limits.check_shape(about.number_rows or 0, len(about.column_names))
        values, about = pyreadstat.read_sav(BytesIO(data), output_format="dict", row_limit=limits.MAX_ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError, UnicodeError) as error:
        raise _damaged(error) from None
    return Table(
        {name: _labelled(values[name], about.variable_value_labels.get(name, {})) for name in about.column_names},
        {name: " ".join(label.split()) for name, label in about.column_names_to_labels.items() if label},
    )


def _damaged(error: Exception) -> KpaError:
    return KpaError(f"it is a damaged SPSS file ({error}). Export it again, or as CSV.")


def _labelled(values: Sequence[Any], labels: Mapping[Any, str]) -> list[str]:
    """A scale with only its ends labelled keeps its numbers, as in `4` and `5 - Excellent`."""
    cells = [cell_text(value) for value in values]
    shown = {cell_text(code): cell_text(label) for code, label in labels.items() if label.strip()}
    if set(cells) - shown.keys() - {""}:
        shown = {code: label if label.startswith(code) else f"{code} - {label}" for code, label in shown.items()}
    return [shown.get(cell, cell) for cell in cells]
