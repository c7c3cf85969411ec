"""A column of dates as months, quarters or years."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from kpa.estimates.dates import GRAINS, Moment, doubtful_as_date, read_date, without_time

MOST_PERIODS = 12  # unless a period is asked for, the shortest that gives no more than this
_DATE_SHARE = 0.9  # of a column's filled cells; the others may say "unknown"
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


class UnclearDates(Exception):
    """Day first and month first are both possible, or both present. The argument is a cell that shows it."""


@dataclass(frozen=True)
class Period:
    name: str
    place: int  # on a line of time, on which the next period is one further


@dataclass(frozen=True)
class Periods:
    grain: str
    order: str  # of day, month and year, or `auto` where that made no difference
    of_value: dict[str, Period]  # for each of the column's values that is a date


def read_periods(values: Sequence[str], grain: str = "auto", order: str = "auto") -> Periods | None:
    """None for a column that doesn't hold dates."""
    texts = {value: without_time(value) for value in set(values) if value.strip()}
    if grain != "auto":
        texts = {value: doubtful_as_date(text) for value, text in texts.items()}
    cells = Counter(texts[value] for value in values if value in texts)
    orders = ("dmy", "mdy") if order == "auto" else (order,)
    readings = {each: {text: found for text in cells if (found := read_date(text, each))} for each in orders}
    dated = {text for reading in readings.values() for text in reading}
    # Among other numbers, one that could be a year is more likely a postcode or a room.
    needed = 1 if grain == "auto" and all(map(str.isdecimal, dated)) else _DATE_SHARE
    if not dated or sum(cells[text] for text in dated) < needed * cells.total():
        return None

    possible = [each for each in orders if len(readings[each]) == len(dated)] or orders
    options = [_periods(readings[each], cells, grain) for each in possible]
    (grain, first), (_, last) = options[0], options[-1]
    if first != last:
        raise UnclearDates(min(text for text in dated if first.get(text) != last.get(text)))
    of_value = {value: first[text] for value, text in texts.items() if text in first}
    return Periods(grain, possible[0] if len(possible) == 1 else "auto", of_value)


def _periods(moments: dict[str, Moment], cells: Counter[str], grain: str) -> tuple[str, dict[str, Period]]:
    """No period is shorter than what the cells give, but for a few vaguer ones, which then have none."""
    ranks = sorted(GRAINS.index(moment.grain) for text, moment in moments.items() for _ in range(cells[text]))
    given = GRAINS[ranks[int(_DATE_SHARE * len(ranks))] if ranks else 0]
    if grain == "auto":
        days = {moment.start for moment in moments.values() if moment.grain == "day"}
        grain = _fitting_grain(days) if given == "day" else given
    grain = max(grain, given, key=GRAINS.index)
    fitting = GRAINS[: GRAINS.index(grain) + 1]
    return grain, {text: _period(moment.start, grain) for text, moment in moments.items() if moment.grain in fitting}


def _fitting_grain(days: set[date]) -> str:
    """Of grains that give the same groups the longest: 1 January of two years is two years."""
    counts = {grain: len({_period(day, grain) for day in days}) for grain in reversed(GRAINS)}
    if counts["month"] == 1 < counts["day"]:
        return "day"
    return max(
        (grain for grain in counts if grain != "day" and counts[grain] <= MOST_PERIODS),
        key=counts.__getitem__,
        default="year",
    )


def _period(day: date, grain: str) -> Period:
    if grain == "day":
        return Period(day.isoformat(), day.toordinal())
    place = (12 * day.year + day.month - 1) // _MONTHS[grain]
    ending = {"month": f"-{day.month:02}", "quarter": f" Q{place % 4 + 1}", "year": ""}
    return Period(f"{day.year}{ending[grain]}", place)
