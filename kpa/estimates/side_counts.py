"""How much of each theme, and of the whole file, is on each side."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from kpa.estimates.shares import Population
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result, own_rows
from kpa.frame.tree import subtrees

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


def side_counts(summary: Result) -> dict[int | None, list[SideCount]]:
    """As `count_sides`, by the side of each matched sentence."""
    sides = dict(zip(((span.row, span.start) for span in summary.sentences), summary.sentence_sides, strict=False))
    rows = defaultdict(set)
    for match in summary.matches if sides else ():
        rows[match.key_point_id, sides.get((match.row, match.start))].add(match.row)
    return count_sides(summary, own_rows(summary), lambda point, side: rows[point.id, side])


def count_sides(
    summary: Result, own: Sequence[Collection[int]], on_side: RowsOnSide
) -> dict[int | None, list[SideCount]]:
    """By id for each key point that has no side but has comments on one, and under None for the file.

    `own` are each key point's rows. Each list has all of the file's sides: those of the key points, and where that is
    fewer than two, those of the sentences. There are no counts if all key points are on one side.
    """
    key_points, base = summary.key_points, Population.of(summary)
    holders, named = [point.id for point in key_points if not point.side], {point.side for point in key_points}
    named |= set(summary.sentence_sides if holders and len(named - {None}) < 2 else ())
    sides = sorted(filter(None, named), reverse=True)  # positive and pro come first
    if len(sides) < (1 if holders else 2):
        return {}
    rows = {(point.id, point.side): own[point.id] for point in key_points}
    rows |= {(point.id, side): set(on_side(point, side)) for point in key_points if not point.side for side in sides}

    def count(ids: Iterable[int], side: str) -> SideCount:
        found = frozenset[int]().union(*(rows.get((id_, side), ()) for id_ in ids))
        return SideCount(side, found, base.share(found))

    below = subtrees(key_points)
    themes = {id_: [count(below[id_], side) for side in sides] for id_ in holders}
    totals = [count(range(len(key_points)), side) for side in sides]
    return {None: totals, **{id_: counts for id_, counts in themes.items() if any(one.rows for one in counts)}}
