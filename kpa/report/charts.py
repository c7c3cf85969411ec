"""The charts of a comparison, as the figures that a template draws."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kpa.estimates.changes import Change, first_to_last
from kpa.estimates.comparison import GroupShare, compare
from kpa.estimates.groups import Groups
from kpa.estimates.significance import are_substantial
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result

_LEADING_CHARTS = 6
_AXIS_STEP = 0.05


@dataclass(frozen=True)
class Chart:
    """One key point's share in each group."""

    key_point: KeyPoint
    shares: list[GroupShare]
    change: Change | None  # from the first period to the last

    @property
    def differs(self) -> bool:
        return any(share.difference for share in self.shares)

    @property
    def direction(self) -> str:
        return self.change.direction if self.change else ""


@dataclass(frozen=True)
class Comparison:
    """The charts of one column, on one scale."""

    groups: Groups
    with_comments: list[int]  # the groups that a reader can choose
    leading: list[Chart]
    others: list[Chart]
    axis: float  # the share at its end
    timeline: dict[str, float]  # each period's place from 0 to 1; empty unless there is a trend to draw


def comparison_of(summary: Result, groups: Groups) -> Comparison:
    """Charts with a change or a difference lead, and then the largest roots."""
    shares, times = compare(summary, groups), groups.times
    times = _between(times, _substantial(share for share in shares if share.group in times))
    changes, by_key_point = first_to_last(shares, times), defaultdict(list)
    for share in shares:
        by_key_point[share.key_point_id].append(share)
    charts = [Chart(summary.key_points[id_], cells, changes.get(id_)) for id_, cells in by_key_point.items()]
    charts.sort(key=_interest)
    leading = max(sum(bool(chart.direction or chart.differs) for chart in charts), _LEADING_CHARTS)
    # The wide interval of a small group is cut off at the edge, since it would squeeze all the others.
    shown = _substantial(shares)
    reach = max((min(one.high, 1.5 * one.share) for one in shares if one.group in shown or one.difference), default=0)
    axis = max(1, math.ceil(reach / _AXIS_STEP)) * _AXIS_STEP
    timeline = _spread({share.group: times[share.group] for share in shares if share.group in times}) if changes else {}
    with_comments = sorted({int(groups.of_row[sentence.row]) for sentence in summary.sentences})
    return Comparison(groups, with_comments, charts[:leading], charts[leading:], axis, timeline)


def _interest(chart: Chart) -> tuple[bool, bool, bool, int]:
    point = chart.key_point
    return not chart.direction, not chart.differs, point.parent_id is not None, -point.subtree_comments


def _substantial(shares: Iterable[GroupShare]) -> set[str]:
    bases = {share.group: share.base for share in shares}
    return set(compress(bases, are_substantial(np.array(list(bases.values())))))


def _between(times: dict[str, int], names: set[str]) -> dict[str, int]:
    """From the first of those periods to the last. A stray one at either end would hide any change."""
    kept = [time for name, time in times.items() if name in names]
    return {name: time for name, time in times.items() if kept and min(kept) <= time <= max(kept)}


def _spread(times: dict[str, int]) -> dict[str, float]:
    first, last = min(times.values()), max(times.values())
    return {name: (time - first) / (last - first) for name, time in times.items()}
