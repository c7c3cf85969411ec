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


def trees(key_points: Iterable[KeyPoint]) -> list[Branch]:
    """The roots, largest first."""
    children = defaultdict(list)
    for key_point in sorted(key_points, key=_by_size):
        children[key_point.parent_id].append(key_point)

    def grow(key_point: KeyPoint) -> Branch:
        return Branch(key_point, tuple(map(grow, children[key_point.id])))

    return list(map(grow, children[None]))


def mixes_sides(key_points: Iterable[KeyPoint]) -> bool:
    """Whether key points with a side stand under a root that has none, as praise and complaint do under a theme."""
    return any(not root.key_point.side and branches_by_side(root.children) for root in trees(key_points))


def roots_by_side(key_points: Sequence[KeyPoint]) -> dict[str | None, list[Branch]]:
    """Each side's trees, largest first, and the side with the largest tree leading. Mixed ones are all under None."""
    if mixes_sides(key_points):
        return {None: trees(key_points)}
    sides = defaultdict(list)
    for root in trees(key_points):
        sides[root.key_point.side].append(root)
    return dict(sides)


def branches_by_side(branches: Iterable[Branch]) -> dict[str, list[Branch]]:
    """The highest key points that have a side, among these branches or under them, largest first."""

    def highest(branches: Iterable[Branch]) -> Iterator[Branch]:
        for branch in branches:
            yield from [branch] if branch.key_point.side else highest(branch.children)

    sides = defaultdict(list)
    for branch in sorted(highest(branches), key=lambda branch: _by_size(branch.key_point)):
        sides[str(branch.key_point.side)].append(branch)
    return dict(sides)


def in_tree_order(key_points: Sequence[KeyPoint]) -> list[KeyPoint]:
    """The key points as the tree reads from top to bottom."""

    def walk(branches: Iterable[Branch]) -> Iterator[KeyPoint]:
        for branch in branches:
            yield branch.key_point
            yield from walk(branch.children)

    return [key_point for roots in roots_by_side(key_points).values() for key_point in walk(roots)]


def subtrees(key_points: Sequence[KeyPoint]) -> list[list[int]]:
    """For each key point, its own id and then those of all under it."""
    ids = [[point.id] for point in key_points]
    for point in reversed(in_tree_order(key_points)):
        if point.parent_id is not None:
            ids[point.parent_id] += ids[point.id]
    return ids


def subtree_unions(key_points: Sequence[KeyPoint], own: Sequence[set[int]]) -> list[set[int]]:
    """For each key point, its `own` and those of all under it."""
    return [set().union(*(own[id] for id in ids)) for ids in subtrees(key_points)]


def subtree_codes(key_points: Sequence[KeyPoint]) -> list[list[str]]:
    return [[key_points[id].code for id in own] for own in subtrees(key_points)]


def _by_size(key_point: KeyPoint) -> tuple[int, int]:
    return -key_point.subtree_comments, key_point.id
