"""`--where`: keeping or dropping rows by a column's value."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from kpa.errors import KpaError
from kpa.frame.records import LEFT_OUT
from kpa.tables.table import Table, fold, listed, some_of

_OPERATOR = re.compile("!?=")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0*")


@dataclass(frozen=True)
class Selection:
    dropped: dict[int, str]  # each row that is left out, with the reason
    notes: tuple[str, ...] = ()


def select_rows(table: Table, conditions: Sequence[str]) -> Selection:
    """A row must meet every condition, except that of several `=` on one column, any will do."""
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    for condition in conditions:
        column, operator, value = _parsed(condition, table)
        values[column, operator].append(value)
    dropped: dict[int, str] = {}
    notes = []
    for (column, operator), own in values.items():
        cells, named = [_comparable(cell) for cell in table.columns[column]], set(map(_comparable, own))
        if absent := [value for value in own if _comparable(value) not in cells]:
            notes.append(f"--where: no row has {listed(absent)} in column {column!r}, which holds {some_of(cells)}.")
        reason = f"{LEFT_OUT} " + ", ".join(f"{column}{operator}{value}" for value in own)
        dropped = {row: reason for row, cell in enumerate(cells) if (cell in named) != (operator == "=")} | dropped
    if dropped and len(dropped) == len(next(iter(table.columns.values()))):
        raise KpaError(" ".join(["--where leaves no rows. Loosen it.", *notes]))
    return Selection(dropped, tuple(notes))


def columns_of(conditions: Sequence[str]) -> set[str]:
    """Enough of each one's name to tell whether two runs select by the same columns."""
    return {fold(_OPERATOR.split(condition)[0]) for condition in conditions}


def blanked(table: Table, rows: Collection[int]) -> Table:
    """The table with those rows empty, so that nothing is learnt from them and the others keep their numbers."""
    if not rows:
        return table
    columns = {
        name: ["" if row in rows else cell for row, cell in enumerate(cells)] for name, cells in table.columns.items()
    }
    return Table(columns, table.questions)


def _parsed(condition: str, table: Table) -> tuple[str, str, str]:
    """A column's name may itself hold `=`, as "Rating (5=best)" does."""
    readings = [(condition[: at.start()], at[0], condition[at.end() :]) for at in _OPERATOR.finditer(condition)]
    if not readings:
        raise KpaError(f"--where is {condition!r}. Write COLUMN=VALUE, or 'COLUMN!=VALUE' in quotes.")
    names = set(map(fold, [*table.columns, *table.questions.values()]))
    name, operator, value = next((reading for reading in readings if fold(reading[0]) in names), readings[0])
    if name.endswith(("<", ">")) and fold(name) not in names:
        raise KpaError(f"--where is {condition!r}, but knows only = and !=. Give it once for each value to keep.")
    return table.find(name), operator, value.strip()


def _comparable(cell: str) -> str:
    """Case and spacing make no difference, nor does the `.0` that pandas gives a column with blanks."""
    whole = _WHOLE_NUMBER.fullmatch(cell := fold(cell))
    return whole[1] if whole else cell
