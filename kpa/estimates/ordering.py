"""The order in which a reader expects the groups of a column."""

import re
from collections.abc import Collection, Mapping
from math import inf

from kpa.coding.rating_cells import level_of

_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
_UNIT = "|".join(_DAYS)
_BAND = re.compile(
    r"(?:(?P<below><=?|≤|under|below|less than|up to)|(?P<above>>=?|≥|over|above|more than))? ?"
    r"[$£€]?(?P<number>[+-]?\d+(?:,\d{3})*)"
    rf"(?:(?:\+| ?(?:-|–|to) ?\d+)? ?(?P<unit>{_UNIT})s?\b)?"
)
_ONE = re.compile(rf"\b(?:an?|one) (?={_UNIT})")


def in_order(names: Collection[str], times: Mapping[str, int] | None = None) -> list[str]:
    """-2 comes before -1, district 2 before district 10, version 1.9 before 1.10, and the blank last.

    Any `times` come first, or else the words of a rating scale. Bands go by where they start: "under 6 months",
    "6-12 months", "1-2 years", "3+". The `names` are in lower case.
    """
    ranks = times or _levels(names)
    bands = {name: band for name in names if (band := _BAND.match(_ONE.sub("1 ", name)))}
    longest = max((_DAYS[band["unit"]] for band in bands.values() if band["unit"]), default=1)

    def key(name: str) -> tuple[float, bool, float, int, str]:
        start, end = inf, 0
        if band := bands.get(name):
            start = float(band["number"].replace(",", "")) * _DAYS.get(band["unit"], longest)
            end = bool(band["above"]) - bool(band["below"])
        return ranks.get(name, inf), not name, start, end, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)

    return sorted(names, key=key)


def _levels(names: Collection[str]) -> dict[str, int]:
    """From worst to best, if most are the words of a rating scale."""
    levels = {name: level for name in names if (level := level_of(name)) is not None}
    return levels if 2 * len(levels) > len(names) else {}
