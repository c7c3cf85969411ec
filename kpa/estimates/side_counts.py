"""How much of each theme, and of the whole file, is on each side."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from kpa.coding.sides import NEUTRAL
from kpa.estimates.shares import Population
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result, own_rows
from kpa.frame.tree import mixes_sides, subtrees

RowsOnSide = Callable[[KeyPoint, str], Iterable[int]]  # those that a key point without a side matches on that one


@dataclass(frozen=True)
class SideCount:
    """A comment that is on two sides counts on both."""

    side: str
    rows: frozenset[int]
    share: float

    @property
    def comments(self) -> int:
        return len(self.rows)


def sides_by_place(summary: Result) -> dict[tuple[int, int], str | None]:
    """Each sentence's side, by its row and start. It is empty where sides were not told apart."""
    return dict(zip(((span.row, span.start) for span in summary.sentences), summary.sentence_sides, strict=False))


def side_counts(summary: Result) -> dict[int | None, list[SideCount]]:
    """As `count_sides`, by the side of each matched sentence."""
    sides = sides_by_place(summary)
    rows = defaultdict(set)
    for match in summary.matches if sides else ():
        rows[match.key_point_id, sides.get((match.row, match.start))].add(match.row)
    return count_sides(summary.key_points, own_rows(summary), lambda p, side: rows[p.id, side], summary)


def count_sides(
    key_points: Sequence[KeyPoint], own: Sequence[Collection[int]], on_side: RowsOnSide, summary: Result
) -> dict[int | None, list[SideCount]]:
    """By id for each key point that has no side but has comments on one, and under None for the file.

    `own` are each key point's rows. Each list has all of the file's sides. A tree with one side has no counts,
    unless that side stands under a theme. A row keeps its stance, even if the analyst gave it another side's point.
    """
    sides = sorted({point.side for point in key_points if point.side}, reverse=True)  # positive and pro come first
    if len(sides) < 2 and not mixes_sides(key_points):
        return {}
    rows = {(point.id, point.side): own[point.id] for point in key_points}
    rows |= {(point.id, side): set(on_side(point, side)) for point in key_points if not point.side for side in sides}
    stances = set(summary.coding.stances)
    for point in (point for point in key_points if point.side in stances):
        for side in sides:
            rows[point.id, side] = [row for row in own[point.id] if (summary.row_sides[row] or NEUTRAL) == side]
    base = Population.of(summary)

    def count(ids: Iterable[int], side: str) -> SideCount:
        found = frozenset[int]().union(*(rows.get((id_, side), ()) for id_ in ids))
        return SideCount(side, found, base.share(found))

    below = subtrees(key_points)
    holders = [point.id for point in key_points if not point.side]
    themes = {id_: [count(below[id_], side) for side in sides] for id_ in holders}
    totals = [count(range(len(key_points)), side) for side in sides]
    return {None: totals, **{id_: counts for id_, counts in themes.items() if any(one.rows for one in counts)}}
