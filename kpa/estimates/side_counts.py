"""How much of each theme, and of the whole file, is on each side."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from kpa.estimates.shares import Population
from kpa.frame.records import KeyPoint
from kpa.frame.tree import Branch, branches_by_side, mixes_sides, trees


@dataclass(frozen=True)
class SideCount:
    """The comments in the subtrees of the key points `ids`. One that is on two sides counts on both."""

    side: str
    ids: tuple[int, ...]
    comments: int
    share: float


def side_counts(
    key_points: Sequence[KeyPoint], subtrees: Sequence[Collection[int]], base: Population
) -> dict[int | None, list[SideCount]]:
    """By id for each key point that has sides under it and none itself, and under None for the file.

    `subtrees` are each key point's rows. Each list has all of the file's sides, and a tree that keeps its sides apart
    has no counts.
    """
    if not mixes_sides(key_points):
        return {}
    roots = trees(key_points)
    sides = sorted(branches_by_side(roots), reverse=True)  # positive before negative, and pro before con

    def count(side: str, branches: Iterable[Branch]) -> SideCount:
        ids = tuple(branch.key_point.id for branch in branches)
        rows = set[int]().union(*(subtrees[id_] for id_ in ids))
        return SideCount(side, ids, len(rows), base.share(rows))

    return {
        id_: [count(side, found.get(side, ())) for side in sides]
        for id_, branches in [(None, roots), *_without_side(roots)]
        if (found := branches_by_side(branches))
    }


def _without_side(branches: Iterable[Branch]) -> Iterator[tuple[int, Sequence[Branch]]]:
    for branch in branches:
        if not branch.key_point.side:
            yield branch.key_point.id, branch.children
            yield from _without_side(branch.children)
