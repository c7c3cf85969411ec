"""Which parent each counted key point stands under. `chances[i, j]` is that a reader would accept `i` under `j`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.fitting import Floats
from kpa.frame.records import THEME, KeyPoint
from kpa.frame.tree import subtrees
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.evidence import Evidence

HEADING = 0.5  # of a key point's comments, for a theme to stand over it; a point needs as many
STAYING = 0.1  # what another parent's chance must add to that of the present one


def present_parents(key_points: Sequence[KeyPoint]) -> NDArray[np.bool_]:
    """At `[i, j]`, whether `i` stands right under `j`."""
    parents = np.array([-1 if point.parent_id is None else point.parent_id for point in key_points])
    return parents[:, None] == np.arange(len(key_points))


def large_enough(key_points: Sequence[KeyPoint], evidence: Evidence) -> NDArray[np.bool_]:
    """At `[i, j]`, whether `j` has the comments to stand over `i`. If not, its count would be mostly not its own."""
    shares = [HEADING if point.kind == THEME else 1 for point in key_points]
    return evidence.sizes >= np.outer(evidence.sizes, shares)


def with_sound_parents(key_points: Sequence[KeyPoint], evidence: Evidence) -> list[KeyPoint]:
    """Each extracted one moves up past any parent that is not large enough."""
    may_hold = large_enough(key_points, evidence)

    def parent_of(point: KeyPoint, above: int | None) -> int | None:
        if above is None or point.source_row is None or may_hold[point.id, above]:
            return above
        return parent_of(point, key_points[above].parent_id)

    return [replace(point, parent_id=parent_of(point, point.parent_id)) for point in key_points]


def under_likely_parents(
    key_points: Sequence[KeyPoint], chances: Floats, evidence: Evidence, notable: float
) -> list[KeyPoint]:
    """Each takes its likeliest parent, or none if none is likely. The surest come first, and none closes a circle.

    A reader looks for a subject among the roots, so a theme's new parent must lack under `notable` of its comments.
    """
    is_theme, is_present = np.array([point.kind == THEME for point in key_points], bool), present_parents(key_points)
    is_apart = is_theme[:, None] & ~is_present & (evidence.sizes[:, None] * (1 - evidence.inclusion) >= notable)
    is_likely, preference = (chances > EVEN_ODDS) & ~is_apart, chances + STAYING * is_present
    points = [replace(point, parent_id=None) for point in key_points]
    for child, parent in np.argwhere(is_likely)[np.argsort(-preference[is_likely], kind="stable")].tolist():
        if points[child].parent_id is None and parent not in subtrees(points)[child]:
            points[child] = replace(points[child], parent_id=parent)
    return points
