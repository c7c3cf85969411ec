"""Codes: the names that entries keep through edits, reruns and waves."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from kpa.frame.records import KeyPoint

_OURS = re.compile(r"K(\d{1,9})", re.IGNORECASE)
_LEADING_ZEROS = re.compile(r"\A0+(?=\d)")


def without_zeros(code: str) -> str:
    """As a spreadsheet saves a code that it takes for a number."""
    return _LEADING_ZEROS.sub("", code)


def also_without_zeros(places: Mapping[str, int]) -> dict[str, int]:
    """For looking up a code that was typed into another column. One that exists as typed comes first."""
    return {**{without_zeros(code): place for code, place in places.items()}, **places}


def with_codes(key_points: Sequence[KeyPoint], used: Iterable[str] = ()) -> list[KeyPoint]:
    """Those that lack a code get one above all that are or were `used`, so that no code ever has two meanings."""
    known = (*used, *(point.code for point in key_points))
    numbers = count(1 + max((int(found[1]) for code in known if (found := _OURS.fullmatch(code))), default=0))
    return [point if point.code else replace(point, code=f"K{next(numbers)}") for point in key_points]
