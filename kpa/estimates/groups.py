"""The groups that a column puts rows in, such as districts, or the quarters of its dates."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError
from kpa.estimates.dates import doubtful_as_date, read_date, without_time
from kpa.estimates.ordering import in_order
from kpa.estimates.periods import Periods, UnclearDates, read_periods
from kpa.frame.records import LEFT_OUT
from kpa.frame.result import Result
from kpa.frame.settings import Settings
from kpa.tables.table import Table, fold

logger = logging.getLogger(__name__)

MAX_GROUPS = 200
BLANK = "(blank)"
# Only a column's name tells the version 2026.8.1 from a date.
_VERSIONS = re.compile(r"(?!.*(?:dat|time)).*(?:(?<!con)(?<!di)vers(?:ion|ión|ie|ão)|\bbuild\b).*")


@dataclass(frozen=True)
class Groups:
    """The values of a column in natural order, and for each row the index of its value. Periods come first."""

    column: str
    names: tuple[str, ...]
    of_row: NDArray[np.intp]
    periods: Periods | None = None
    note: str = ""  # on how dates were read, where the user should know

    @property
    def times(self) -> dict[str, int]:
        """For each group that is a period, its place in time."""
        return {period.name: period.place for period in self.periods.of_value.values()} if self.periods else {}


def read_groups(values: Sequence[str], column: str, times: Mapping[str, int] | None = None) -> Groups:
    """Values that differ only in case or spacing are one group, named by their commonest spelling."""
    spellings = Counter(values)
    keys = {spelling: "" if (key := fold(spelling)) == BLANK else key for spelling in spellings}
    names: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)):
        names.setdefault(keys[spelling], spelling.strip() if keys[spelling] else BLANK)
    if len(names) > MAX_GROUPS:
        cure = "Choose a longer --period." if times else "Name a column such as a year or a district."
        raise KpaError(
            f"Column {column!r} has {len(names):,} different values, and the limit for groups is {MAX_GROUPS}. {cure}"
        )
    places = {key: place for place, key in enumerate(in_order(names, times))}
    of_row = np.array([places[keys[value]] for value in values], dtype=np.intp)
    return Groups(column, tuple(names[key] for key in places), of_row)


def read_compared(values: Sequence[str], column: str, period: str = "auto", order: str = "auto") -> Groups:
    """As `read_groups`, but dates are grouped by period."""
    try:
        periods = None if period == "none" or _VERSIONS.fullmatch(fold(column)) else read_periods(values, period, order)
    except UnclearDates as example:
        problem = f"Dates in column {column!r}, such as {example}, could have the day or the month first."
        cure = "Say which with --date-order dmy or mdy."
        if period != "auto" or len(set(values)) > MAX_GROUPS:
            raise KpaError(f"{problem} {cure}") from None
        return replace(read_groups(values, column), note=f"{problem} They are compared as written. {cure}")
    if periods is None:
        return read_groups(values, column)
    names = {value: period.name for value, period in periods.of_value.items()}
    times = {fold(period.name): period.place for period in periods.of_value.values()}
    groups = read_groups([names.get(value, value) for value in values], column, times)
    others = [value for value in values if value.strip() and value not in names]
    note = others and f"Column {column!r} has no date in {len(others):,} of its cells, such as {min(others)!r}."
    return replace(groups, periods=periods, note=f"{note} They are no part of the trend." if note else "")


def groups_of(summary: Result) -> list[Groups]:
    """The groups of each column that a summary's settings ask to compare."""
    settings, table = summary.settings, Table(summary.columns)
    columns = map(table.find, settings.compared_columns)
    dropped = {skip.row for skip in summary.skipped if skip.reason.startswith(LEFT_OUT)}
    return [
        _remembered(_kept_values(table.columns[name], dropped), name, settings.period, settings.date_order)
        for name in columns
    ]


def _kept_values(cells: Sequence[str], dropped: set[int]) -> tuple[str, ...]:
    """A value that only rows dropped by `--where` have makes no group."""
    kept = {cell for row, cell in enumerate(cells) if row not in dropped}
    return tuple(cell if cell in kept else "" for cell in cells)


def with_compared_columns(settings: Settings, table: Table) -> Settings:
    """The settings, checked against the whole table, with the real names of the columns to compare."""
    columns = tuple(dict.fromkeys(map(table.find, settings.compared_columns)))
    if settings.text_column in columns:
        raise KpaError(f"{settings.text_column!r} holds the comments. Name another column for --compare-by.")
    groupings = [read_compared(table.columns[name], name, settings.period, settings.date_order) for name in columns]
    for note in filter(None, (groups.note for groups in groupings)):
        logger.warning(note)
    dated = [groups.periods for groups in groupings if groups.periods]
    if not dated and settings.period not in ("auto", "none"):
        found = " ".join(_instead_of_dates(groups, settings.date_order) for groups in groupings)
        raise KpaError(
            f"--period {settings.period} needs a column of dates, such as 2025-03-15 or 15 March 2025. "
            + (f"{found} Check the cells, and any --date-order." if found else "Name one with --compare-by.")
        )
    for periods in dated:  # so that every part of a split is read as the whole is
        for period in (periods.grain, settings.period):
            order = settings.date_order if periods.order == "auto" else periods.order
            if _read_alike(groupings, table, period, order):
                settings = replace(settings, period=period, date_order=order)
                break
    return replace(settings, compare_by=columns[0] if len(columns) == 1 else columns or None)


def _instead_of_dates(groups: Groups, order: str) -> str:
    """Shows a cell that is no date, where there is one."""
    if _VERSIONS.fullmatch(fold(groups.column)):
        return f"Column {groups.column!r} is taken for versions, by its name."
    orders = ("dmy", "mdy") if order == "auto" else (order,)
    texts = {name: doubtful_as_date(without_time(name)) for name in groups.names if name != BLANK}
    cell = min(texts, key=lambda name: any(read_date(texts[name], each) for each in orders), default="")
    return f"Column {groups.column!r} is " + (f"not read as dates: it has {cell[:80]!r}." if cell else "empty.")


def _read_alike(groupings: Sequence[Groups], table: Table, period: str, order: str) -> bool:
    """Whether that period and order leave every column in the groups that it has."""
    try:
        again = [read_compared(table.columns[groups.column], groups.column, period, order) for groups in groupings]
    except KpaError:
        return False
    return all(
        old.names == new.names and (old.of_row == new.of_row).all() for old, new in zip(groupings, again, strict=True)
    )


_remembered = lru_cache(maxsize=8)(read_compared)  # each file of a saved summary asks again
