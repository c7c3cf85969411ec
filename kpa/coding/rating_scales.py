"""The scale of a column of numbers: as the user states it, or as its values suggest."""

import re
from collections import Counter
from dataclasses import dataclass

from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.errors import KpaError

# Survey software marks "don't know" and "refused" with numbers like these.
_MISSING_CODE = re.compile(r"-?(?:(\d)\1+|9+[0-8])")
STRAY_SHARE = 0.05  # so few values above 10 are slips, and not a scale to 100
SLIP_SHARE = 0.01  # and so few above 5 or 7 are no scale to 10
CODE_SHARE = 0.25  # with more 8s and 9s than this, the scale reaches them
LEAST_AT_TOP = 3  # a scale ends at 4 or 6 if so many chose that, and nobody chose more

_STATED = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*(?:\.\.|-|–|:|to|,)\s*\+?(-?\d+(?:\.\d+)?)\s*")


@dataclass(frozen=True)
class Scale:
    worst: float
    best: float

    def __contains__(self, number: float) -> bool:
        return min(self.worst, self.best) <= number <= max(self.worst, self.best)

    def __str__(self) -> str:
        return f"{self.worst:g}..{self.best:g}"

    @property
    def middle(self) -> float:
        return (self.worst + self.best) / 2

    @property
    def rises(self) -> bool:
        return self.best > self.worst

    def side(self, number: float) -> str | None:
        if number == self.middle:
            return None
        return POSITIVE if (number > self.middle) == self.rises else NEGATIVE

    def reversed(self) -> "Scale":
        return Scale(self.best, self.worst)


def stated_scale(text: str) -> Scale | list[str]:
    """What `--rating-scale` says: the two ends, or the names of all levels. The worst comes first."""
    if found := _STATED.fullmatch(text):
        if float(found[1]) != float(found[2]):
            return Scale(float(found[1]), float(found[2]))
    elif len(levels := [level for level in re.split(r"\|" if "|" in text else ",", text) if level.strip()]) > 1:
        return levels
    raise KpaError(
        f"--rating-scale is {text!r}. Give the worst and the best rating, like 1..5 or 5..1, "
        "or every level from worst to best, like 'low,medium,high'."
    )


def missing_codes(counts: Counter[float]) -> set[float]:
    """The numbers that stand apart from the scale of the others."""
    coded = {number for number in counts if _MISSING_CODE.fullmatch(f"{number:g}")}
    reach = max(map(abs, counts.keys() - coded), default=100)
    lowest = min(counts.keys() - coded, default=0)
    codes = {code for code in coded if abs(code) > (11 if reach <= 10 else max(100, 2 * reach)) or code < 0 <= lowest}
    for top, share in (10, STRAY_SHARE), (7, SLIP_SHARE), (5, SLIP_SHARE):
        large = {number for number in counts.keys() - codes if abs(number) > top}
        rows = sum(counts[number] for number in large)
        is_thin_end = top < 10 and rows > 1 and top + 1 in counts and counts[top] <= 10 * rows  # of a longer scale
        if rows <= share * counts.total() and not is_thin_end:
            codes |= large
    codes |= _negative_codes(counts.keys() - codes)
    rest = counts.keys() - codes - {8, 9}
    nines = counts.keys() & {8, 9}
    is_apart = rest and (max(rest) <= 5 or (rest == set(range(1, 8)) and nines == {9}))
    return codes | nines if is_apart and counts[8] + counts[9] <= CODE_SHARE * counts.total() else codes


def _negative_codes(numbers: set[float]) -> set[float]:
    """-1 is a rating beside 0 and 1, and a code beside 1 to 5."""
    top = max(numbers, default=0)
    negative = {number for number in numbers if number < 0}
    if not all(number in range(-9, 0) for number in negative) or not 0 < top <= 10:
        return set()
    far = {number for number in negative if number <= -7}
    if top > 5 and negative & {-3, -4, -5, -6}:
        return set()
    near = negative - far
    is_lopsided = top + min(near, default=0) >= (3 if 0 in numbers else 2)
    return negative if is_lopsided else far


def guessed_scale(counts: Counter[float]) -> Scale:
    """The least of the usual scales that holds the numbers, with the highest as the best."""
    low, high = min(counts), max(counts)
    if low < 0:
        return Scale(-max(-low, high), max(-low, high))
    if high <= 1 and low < 1:
        return Scale(0, 1)
    if high in (4, 6) and counts[high] >= LEAST_AT_TOP and len(counts) > 2:
        return Scale(1 if low >= 1 else 0, high)
    tops = (5, 7, 10, 100) if low >= 1 or counts[7] >= LEAST_AT_TOP else (5, 10, 100)
    return next((scale_to(top) for top in tops if high <= top), Scale(low, high))


def scale_to(top: float) -> Scale:
    return Scale(1 if 1 < top <= 10 else 0, top)
