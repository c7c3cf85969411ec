"""The key points as a tree, and the order to show them in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kpa.frame.records import KeyPoint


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


def subtree_codes(key_points: Sequence[KeyPoint]) -> list[list[str]]:
    """For each key point, its own code and then those of all under it."""
    codes = [[point.code] for point in key_points]
    for point in reversed(in_tree_order(key_points)):
        if point.parent_id is not None:
            codes[point.parent_id] += codes[point.id]
    return codes
