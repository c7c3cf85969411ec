"""Each key point's share in groups of comments, and where the groups differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.estimates.audited_groups import audited_shares, shrunk
from kpa.estimates.groups import Groups
from kpa.estimates.shares import Population
from kpa.estimates.significance import (
    FALSE_DISCOVERY_RATE,
    Floats,
    corrected,
    effective_size,
    fisher_test,
    wilson_interval,
)
from kpa.frame.result import Result, subtree_rows
from kpa.frame.tree import in_tree_order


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
    basis: str = "model"  # or "audit", where that corrects the shares and widens their intervals


def compare(summary: Result, groups: Groups) -> list[GroupShare]:
    """Every key point in tree order, in every group that has comments of any weight."""
    weights = Population.of(summary).weights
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
    matched, total = np.array([totals(member, weights) for member in members]), totals(comments, weights)
    audited = audited_shares(summary, groups.of_row, present.tolist())
    variance, checked = np.zeros_like(matched), np.zeros_like(matched)
    for i, key_point in enumerate(key_points):
        if key_point.id in audited:
            shares, variance[i], checked[i] = audited[key_point.id]
            matched[i] = shares * total
    statistics = _statistics(
        matched,
        total,
        np.array([effective_size(weights[groups.of_row == group]) for group in present]),
        np.array([effective_size(weights[groups.of_row != group]) for group in present]),
        variance,
        checked,
    )
    counts, bases = [totals(member, ones) for member in members], totals(comments, ones)
    return [
        GroupShare(
            key_point.id,
            groups.names[group],
            int(counts[i][j]),
            int(bases[j]),
            **{name: values[i, j].item() for name, values in statistics.items()},
            basis="audit" if key_point.id in audited else "model",
        )
        for i, key_point in enumerate(key_points)
        for j, group in enumerate(present)
    ]


def _statistics(
    matched: Floats, total: Floats, size: Floats, rest_size: Floats, variance: Floats, checked: Floats
) -> dict[str, NDArray]:
    """`matched` holds sums of weights as [key points, groups], and the next three are [groups].

    `variance` is what an audit leaves in each share, and `checked` the number of comments behind that.
    """
    share = _ratio(matched, total)
    rest_share = _ratio(_of_rest(matched), total.sum() - total)
    part = total / total.sum()
    rest_variance = _ratio(_of_rest(variance * part**2), (1 - part) ** 2)
    size = shrunk(size, share, variance, checked)
    rest_size = shrunk(rest_size, rest_share, rest_variance, _of_rest(checked))
    low, high = wilson_interval(share, size)
    p_value = fisher_test(share, size, rest_share, rest_size)
    adjusted = corrected(p_value)
    direction = np.where(share > rest_share, "higher", "lower")
    return {
        "effective_base": size,
        "share": share,
        "low": low,
        "high": high,
        "rest_share": rest_share,
        "p_value": p_value,
        "adjusted_p_value": adjusted,
        "difference": np.where(adjusted <= FALSE_DISCOVERY_RATE, direction, ""),
    }


def _of_rest(values: Floats) -> Floats:
    return values.sum(axis=1, keepdims=True) - values


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0).clip(0, 1)
