"""The key points as a tree: the order to show them in, and the rows under each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kpa.summary.records import KeyPoint

if TYPE_CHECKING:
    from kpa.summary.summary import Summary


@dataclass(frozen=True)
class Branch:
    """A key point and those under it, largest first."""

    key_point: KeyPoint
    children: tuple[Branch, ...]


def roots_by_side(key_points: Iterable[KeyPoint]) -> dict[str | None, list[Branch]]:
    """Each side's trees, largest first. The side with the largest tree leads."""
    children = defaultdict(list)
    for key_point in sorted(key_points, key=lambda point: (-point.subtree_comments, point.id)):
        children[key_point.parent_id].append(key_point)

    def grow(key_point: KeyPoint) -> Branch:
        return Branch(key_point, tuple(map(grow, children[key_point.id])))

    sides = defaultdict(list)
    for root in children[None]:
        sides[root.side].append(grow(root))
    return dict(sides)


def in_tree_order(key_points: Iterable[KeyPoint]) -> list[KeyPoint]:
    """The key points as the tree reads from top to bottom."""

    def walk(branches: Iterable[Branch]) -> Iterator[KeyPoint]:
        for branch in branches:
            yield branch.key_point
            yield from walk(branch.children)

    return [key_point for roots in roots_by_side(key_points).values() for key_point in walk(roots)]


def own_rows(summary: Summary) -> list[set[int]]:
    """For each key point, the rows that match it."""
    rows: list[set[int]] = [set() for _ in summary.key_points]
    for match in summary.matches:
        rows[match.key_point_id].add(match.row)
    return rows


def subtree_rows(summary: Summary) -> list[set[int]]:
    """For each key point, the rows that match it or any below it."""
    rows = own_rows(summary)
    for key_point in reversed(in_tree_order(summary.key_points)):
        if key_point.parent_id is not None:
            rows[key_point.parent_id] |= rows[key_point.id]
    return rows


def unmatched_rows(summary: Summary) -> list[int]:
    """The comments that match no key point."""
    accounted = {match.row for match in summary.matches} | {skip.row for skip in summary.skipped}
    return [row for row in range(len(summary.texts)) if row not in accounted]
