"""The model-written subjects as training data for a matcher."""

from dataclasses import replace

import numpy as np

from kpa.data.groups import Group
from kpa.data.written_trees import WrittenPoint, WrittenSubject, read_written_trees
from kpa.evaluation.mean_average_precision import UNDECIDED

OPINION_FOLDERS = ("trees", "mirrored", "surveys")
STANCES = {"pro": 1, "con": -1}


def written_groups() -> list[Group]:
    opinions = [group_of_subject(subject) for folder in OPINION_FOLDERS for subject in read_written_trees(folder)]
    return opinions + [group for motion in read_written_trees("debates") for group in groups_of_motion(motion)]


def group_of_subject(subject: WrittenSubject) -> Group:
    """Both sides together, so that praise and complaint are each other's negatives."""
    points = subject.points
    rows: dict[str, list[int]] = {}
    for place, point in enumerate(points):
        denied = [0 if other.side == point.side else UNDECIDED for other in points]
        rows |= dict.fromkeys(point.opposites, denied)
        labels = _labels(points, place)
        for sentence in point.sentences:
            # One that stands under several points makes them all.
            rows[sentence] = [new or old for new, old in zip(labels, rows.get(sentence, labels), strict=True)]
        # A symmetric model can't match child to parent and yet refuse parent to child.
        below = [place in other.ancestors for other in points]
        rows |= dict.fromkeys(point.wordings, np.where(below, UNDECIDED, labels).tolist())
    return Group(
        topic=None,
        stance=None,
        arguments={f"{subject.name} {number}": text for number, text in enumerate(rows)},
        key_points={f"{subject.name} {number}": point.wordings[0] for number, point in enumerate(points)},
        labels=np.array(list(rows.values()), np.int8),
    )


def groups_of_motion(motion: WrittenSubject) -> list[Group]:
    """A flat subject whose name is its topic, with a group for each stance as in ArgKP."""
    groups = []
    for side, stance in STANCES.items():
        points = tuple(point for point in motion.points if point.side == side)
        groups.append(replace(group_of_subject(replace(motion, points=points)), topic=motion.name, stance=stance))
    return groups


def _labels(points: tuple[WrittenPoint, ...], place: int) -> list[int]:
    """A point matches itself and its parent. Pulling it to higher ancestors too would blur it with its cousins."""
    ancestors = points[place].ancestors
    known = dict.fromkeys(ancestors, UNDECIDED) | dict.fromkeys((place, *ancestors[-1:]), 1)
    return [known.get(other, 0) for other in range(len(points))]
