"""Each key point's share in groups of comments, such as years or districts, and where they differ."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError
from kpa.estimates.shares import Population
from kpa.frame.result import Result, subtree_rows
from kpa.frame.tree import in_tree_order
from kpa.tables.table import Table, fold

CONFIDENCE = 0.95
FALSE_DISCOVERY_RATE = 0.05
MAX_GROUPS = 200
BLANK = "(blank)"

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Groups:
    """The values of a column in natural order, and for each row the index of its value."""

    column: str
    names: tuple[str, ...]
    of_row: NDArray[np.intp]


@dataclass(frozen=True)
class GroupShare:
    """A key point, with those under it, in one group."""

    key_point_id: int
    group: str
    subtree_comments: int
    base: int
    effective_base: float
    share: float
    low: float
    high: float
    rest_share: float
    p_value: float
    adjusted_p_value: float
    difference: str  # from all other groups together: "higher", "lower" or none


def read_groups(values: Sequence[str], column: str) -> Groups:
    """Values that differ only in case or spacing are one group, named by their commonest spelling."""
    spellings = Counter(values)
    names: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)):
        names.setdefault(fold(spelling), spelling.strip() or BLANK)
    if len(names) > MAX_GROUPS:
        raise KpaError(
            f"Column {column!r} has {len(names):,} different values, and the limit for groups is "
            f"{MAX_GROUPS}. Name a column such as a year or a district."
        )
    places = {key: place for place, key in enumerate(sorted(names, key=_natural_order))}
    place_of = {spelling: places[fold(spelling)] for spelling in spellings}
    of_row = np.array([place_of[value] for value in values], dtype=np.intp)
    return Groups(column, tuple(names[key] for key in places), of_row)


def groups_of(summary: Result) -> Groups:
    """The groups that a summary's settings ask to compare."""
    if summary.settings.compare_by is None:
        raise KpaError("This summary has no groups. Summarise with --compare-by COLUMN (compare_by=...).")
    column = Table(summary.columns).find(summary.settings.compare_by)
    return read_groups(summary.columns[column], column)


def compare(summary: Result) -> list[GroupShare]:
    """Every key point in tree order, in every group that has comments of any weight."""
    groups, weights = groups_of(summary), Population.of(summary).weights
    key_points, rows = in_tree_order(summary.key_points), subtree_rows(summary)
    present = np.unique(groups.of_row[weights > 0])
    if not key_points or not len(present):
        return []

    def totals(rows: list[int], values: Floats) -> Floats:
        sums = np.bincount(groups.of_row[rows], values[rows], minlength=len(groups.names))
        return sums[present].astype(float)

    comments = sorted(set(range(len(weights))) - {skip.row for skip in summary.skipped})
    members = [sorted(rows[key_point.id]) for key_point in key_points]
    ones = np.ones_like(weights)
    statistics = _statistics(
        np.array([totals(member, weights) for member in members]),
        totals(comments, weights),
        totals(comments, weights**2),
    )
    counts, bases = [totals(member, ones) for member in members], totals(comments, ones)
    return [
        GroupShare(
            key_point.id,
            groups.names[group],
            int(counts[i][j]),
            int(bases[j]),
            **{name: values[i, j].item() for name, values in statistics.items()},
        )
        for i, key_point in enumerate(key_points)
        for j, group in enumerate(present)
    ]


def _statistics(matched: Floats, total: Floats, squares: Floats) -> dict[str, NDArray]:
    """From the sums of weights: `matched` is [key points, groups], and the others are [groups]."""
    from scipy.stats import false_discovery_control

    rest_total = total.sum() - total
    share = _ratio(matched, total).clip(0, 1)
    rest_share = _ratio(matched.sum(axis=1, keepdims=True) - matched, rest_total).clip(0, 1)
    # Kish's effective sample size, which is the plain size when weights are equal.
    size, rest_size = _ratio(total**2, squares), _ratio(rest_total**2, squares.sum() - squares)
    low, high = _wilson_interval(share, size)
    p_value = _fisher_test(share, size, rest_share, rest_size)
    adjusted = false_discovery_control(p_value.ravel()).reshape(p_value.shape)
    direction = np.where(share > rest_share, "higher", "lower")
    return {
        "effective_base": np.broadcast_to(size, share.shape),
        "share": share,
        "low": low,
        "high": high,
        "rest_share": rest_share,
        "p_value": p_value,
        "adjusted_p_value": adjusted,
        "difference": np.where(adjusted <= FALSE_DISCOVERY_RATE, direction, ""),
    }


def _wilson_interval(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    pull = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (centre - margin).clip(0, share), (centre + margin).clip(share, 1)


def _fisher_test(share: Floats, size: Floats, rest_share: Floats, rest_size: Floats) -> Floats:
    """Fisher's exact test on the effective counts, as twice the smaller tail."""
    from scipy.stats import hypergeom

    size, rest_size = size.round(), rest_size.round()
    hits = (share * size).round()
    null = hypergeom(size + rest_size, hits + (rest_share * rest_size).round(), size)
    return np.minimum(1, 2 * np.minimum(null.cdf(hits), null.sf(hits - 1)))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def _natural_order(name: str) -> tuple[bool, str]:
    """District 2 comes before district 10, and the blank last."""
    return not name, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
