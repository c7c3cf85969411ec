"""Whether a key point rose or fell: since the earlier wave, or from the first period to the last."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from kpa.estimates.comparison import GroupShare
from kpa.estimates.shares import Population
from kpa.estimates.significance import FALSE_DISCOVERY_RATE, Floats, corrected, effective_size, fisher_test
from kpa.frame.records import Wave
from kpa.frame.result import Result, rows_without_audit
from kpa.frame.tree import subtree_unions, subtrees


@dataclass(frozen=True)
class Change:
    """The share of a key point's subtree, then and now."""

    earlier: float
    later: float
    adjusted_p_value: float

    @property
    def difference(self) -> float:
        return self.later - self.earlier

    @property
    def direction(self) -> str:
        """`rose` or `fell`, or nothing where chance would explain the change."""
        if self.adjusted_p_value > FALSE_DISCOVERY_RATE:
            return ""
        return "rose" if self.later > self.earlier else "fell"


def since_earlier_wave(summary: Result) -> dict[int, Change]:
    """By id, for each key point whose subtree both waves counted alike. New points are left out on both sides."""
    wave = summary.earlier_wave
    if wave is None or obstacle(summary):
        return {}
    points, own = summary.key_points, rows_without_audit(summary)
    counted = [point.id for point in points if point.code in wave.rows]
    then = subtree_unions(points, [set(wave.rows.get(point.code, ())) for point in points])
    now = subtree_unions(points, [rows if id_ in counted else set() for id_, rows in enumerate(own)])
    comparable = [all(id_ in counted or points[id_].is_new for id_ in ids) for ids in subtrees(points)]
    earlier, later = _population_of(wave), Population.of(summary)
    shares = {id_: (earlier.share(then[id_]), later.share(now[id_])) for id_ in counted if comparable[id_]}
    return _tested(shares, effective_size(earlier.weights), effective_size(later.weights))


def unmatched_since_earlier_wave(summary: Result) -> Change | None:
    """In the share of comments that match nothing."""
    wave = summary.earlier_wave
    if wave is None or obstacle(summary):
        return None
    earlier, later = _population_of(wave), Population.of(summary)
    then, now = (set[int]().union(*rows) for rows in (wave.rows.values(), rows_without_audit(summary)))
    shares = {0: (1 - earlier.share(then), 1 - later.share(now))}
    return _tested(shares, effective_size(earlier.weights), effective_size(later.weights))[0]


def obstacle(summary: Result) -> str:
    """Why nothing can be compared with the earlier wave that a summary has, if that is so."""
    wave = summary.earlier_wave
    if wave is None:
        return ""
    if wave.threshold != summary.threshold:
        return (
            f"No change since the earlier wave is shown, as it was counted at the threshold {wave.threshold:.6g} "
            f"and this one at {summary.threshold:.6g}."
        )
    if not (any(wave.weights) and Population.of(summary).weights.any()):
        return "No change since the earlier wave is shown, as one of the two has no comments."
    return ""


def first_to_last(shares: Iterable[GroupShare], times: Mapping[str, int]) -> dict[int, Change]:
    """By id, from the earliest of the periods that have comments to the latest."""
    cells = {(times[share.group], share.key_point_id): share for share in shares if share.group in times}
    (first, _), (last, _) = min(cells, default=(0, 0)), max(cells, default=(0, 0))
    if first == last:
        return {}
    pairs = {id_: (cells[first, id_].share, cell.share) for (time, id_), cell in cells.items() if time == last}
    return _tested(pairs, *(np.array([cells[time, id_].effective_base for id_ in pairs]) for time in (first, last)))


def _population_of(wave: Wave) -> Population:
    return Population(np.array(wave.weights), len(wave.weights), None)


def _tested(
    shares: Mapping[int, tuple[float, float]], earlier_size: Floats | float, later_size: Floats | float
) -> dict[int, Change]:
    if not shares:
        return {}
    earlier, later = np.array(list(shares.values())).clip(0, 1).T
    adjusted = corrected(fisher_test(later, later_size, earlier, earlier_size)).tolist()
    return {id_: Change(*pair, p_value) for (id_, pair), p_value in zip(shares.items(), adjusted, strict=True)}
