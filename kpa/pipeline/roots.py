"""Bringing a counted tree down to a few roots."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.tree import subtree_unions, subtrees
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.relating import BARRED, Supports

MOST_ROOTS = 20
NOTABLE = 0.02  # a root with this share of the comments is never left out
SLIGHT = 0.01  # of the comments: up to this portion, a root is moved by its support alone
PLAIN, LAST_RESORT = 1.0, 0.3  # the support from which any point gets a parent, and from which a root too many does
HEADING = 0.5  # of a key point's comments, for a theme to stand over it; a point needs as many

Pairs = NDArray[np.bool_]
Reading = Callable[[Sequence[KeyPoint], Pairs], NDArray[np.floating]]


def with_few_roots(
    supports: Supports, read: Reading, evidence: Evidence, comments: int, most: float = MOST_ROOTS
) -> list[KeyPoint]:
    """Those that stay, with their ids. A point goes under what it plainly supports.

    While roots are too many, the surest move of a small one comes first. Rather than move a large one on a guess,
    the smallest moves or else goes, unless it is notable.
    """
    forest, notable = _Forest(supports.key_points, evidence), NOTABLE * comments
    _nest_themes(forest, read, evidence, notable)
    are_many = len(forest.roots) > most
    may_move = [point.parent_id is None and (are_many or point.kind == POINT) for point in forest.points]
    wanted = forest.may_adopt & (supports.scores > BARRED) & np.array(may_move, bool)[:, None]
    support = wanted * (supports.scores / supports.threshold + read(forest.points, wanted) + evidence.inclusion)
    for root in reversed(forest.roots):
        own = support[root] * forest.may_adopt[root]
        if forest.points[root].kind == POINT and own.max() > PLAIN:
            forest.move(root, int(own.argmax()))
    support[support <= LAST_RESORT] = 0
    while len(roots := forest.roots) > most:
        possible = (support * forest.may_adopt)[roots]
        # A reader looks for a large subject among the roots, so moving one is worth less, unless others overlap it.
        worth = possible / np.maximum(1, forest.portions(roots)[:, None] / (SLIGHT * comments)) ** 2
        if smallest_yields := worth.max() <= LAST_RESORT and forest.sizes[roots[-1]] < notable:
            worth[:-1] = 0
        if worth.any():
            place, parent = divmod(int(worth.argmax()), len(forest.points))
            forest.move(roots[place], parent)
        elif smallest_yields:
            forest.drop(roots[-1])
        else:
            break
    return [point for point in forest.points if forest.stays[point.id]]


def _nest_themes(forest: "_Forest", read: Reading, evidence: Evidence, notable: float) -> None:
    """A theme of any size goes under one that it entails, and that counts most of it and lacks few of its comments."""
    is_loose = np.array([point.kind == THEME and point.parent_id is None for point in forest.points], bool)
    inclusion = evidence.inclusion
    is_inside = (inclusion > EVEN_ODDS) & (evidence.sizes[:, None] * (1 - inclusion) < notable)
    chances = read(forest.points, forest.may_adopt & is_inside & is_loose[:, None])
    for root in reversed(forest.roots):
        if (own := chances[root] * forest.may_adopt[root]).max() > EVEN_ODDS:
            forest.move(root, int(own.argmax()))


def large_enough(key_points: Sequence[KeyPoint], evidence: Evidence) -> Pairs:
    """At `[i, j]`, whether `j` has the comments to stand over `i`. If not, its count would be mostly not its own."""
    shares = [HEADING if point.kind == THEME else 1 for point in key_points]
    return evidence.sizes >= np.outer(evidence.sizes, shares)


class _Forest:
    def __init__(self, key_points: Sequence[KeyPoint], evidence: Evidence) -> None:
        self.points, self._matched = list(key_points), evidence.matched
        self._large_enough = large_enough(key_points, evidence)
        self.stays = np.ones(len(key_points), bool)
        self._count()

    @property
    def roots(self) -> list[int]:
        """Their ids, the largest first."""
        ids = (point.id for point in self.points if point.parent_id is None and self.stays[point.id])
        return sorted(ids, key=lambda id: -self.sizes[id])

    @property
    def may_adopt(self) -> Pairs:
        """At `[i, j]`, whether root `i` may go under `j`: a point under any theme, a theme under a larger one.

        A point may also go under a larger one of its side. Without a side, that one might wish the opposite.
        """
        is_theme = np.array([point.kind == THEME for point in self.points], bool)
        sides = np.array([point.side or "" for point in self.points])
        is_larger, agrees = self.sizes > self.sizes[:, None], (sides == sides[:, None]) & (sides != "")
        suits = np.where(is_theme[:, None], is_theme & is_larger, is_theme | (agrees & is_larger))
        return suits & self._large_enough & self.stays

    def portions(self, roots: Sequence[int]) -> NDArray[np.floating]:
        """Their sizes, if each comment is divided among those that have it."""
        holders = Counter(row for root in roots for row in self._rows[root])
        return np.array([math.fsum(1 / holders[row] for row in self._rows[root]) for root in roots])

    def move(self, root: int, parent: int) -> None:
        self.points[root] = replace(self.points[root], parent_id=parent)
        self._count()

    def drop(self, root: int) -> None:
        self.stays[subtrees(self.points)[root]] = False

    def _count(self) -> None:
        """Each one's comments, with those under it."""
        self._rows = subtree_unions(self.points, self._matched)
        self.sizes = np.array(list(map(len, self._rows)))
