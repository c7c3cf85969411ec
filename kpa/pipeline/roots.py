"""Bringing a counted tree down to a few roots."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.fitting import Floats
from kpa.frame.records import THEME, KeyPoint
from kpa.frame.tree import subtree_unions, subtrees
from kpa.pipeline.evidence import Evidence

MOST_ROOTS = 20
NOTABLE = 0.02  # a root with this share of the comments is never left out
SLIGHT = 0.01  # of the comments: up to this portion, a root is moved by its chance alone
LAST_RESORT = 0.1  # the chance from which a root too many gets a parent


def with_few_roots(
    key_points: Sequence[KeyPoint], chances: Floats, evidence: Evidence, comments: int, most: float = MOST_ROOTS
) -> list[KeyPoint]:
    """Those that stay, with their ids. `chances[i, j]` is that a reader would accept `i` under `j`.

    While roots are too many, the surest move of a small one comes first. Rather than move a large one on a guess,
    the smallest moves or else goes, unless it is notable.
    """
    forest, notable = _Forest(key_points, evidence), NOTABLE * comments
    chances = np.where(chances > LAST_RESORT, chances, 0)
    while len(roots := forest.roots) > most:
        possible = (chances * forest.may_adopt)[roots]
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


class _Forest:
    def __init__(self, key_points: Sequence[KeyPoint], evidence: Evidence) -> None:
        self.points, self._matched = list(key_points), evidence.matched
        self.stays = np.ones(len(key_points), bool)
        self._count()

    @property
    def roots(self) -> list[int]:
        """Their ids, the largest first."""
        ids = (point.id for point in self.points if point.parent_id is None and self.stays[point.id])
        return sorted(ids, key=lambda id: -self.sizes[id])

    @property
    def may_adopt(self) -> NDArray[np.bool_]:
        """At `[i, j]`, whether root `i` may go under `j`: a point under any theme, a theme under a larger one.

        A point may also go under a larger one of its side. Without a side, that one might wish the opposite.
        """
        is_theme = np.array([point.kind == THEME for point in self.points], bool)
        sides = np.array([point.side or "" for point in self.points])
        is_larger, agrees = self.sizes > self.sizes[:, None], (sides == sides[:, None]) & (sides != "")
        suits = np.where(is_theme[:, None], is_theme & is_larger, is_theme | (agrees & is_larger))
        return suits & self.stays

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
