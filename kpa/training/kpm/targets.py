"""What a bi-encoder is trained towards: the labels, softened by a teacher where there is one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.matching.loading import load_model
from kpa.matching.matcher import BiMatcher, Matcher, matcher_of
from kpa.training.kpm.arguments import LossArguments


@dataclass(frozen=True)
class Targets:
    """`pairs` is [arguments, key points], with NaN for those to leave out. `between` is [arguments, arguments]."""

    pairs: NDArray[np.float64]
    between: NDArray[np.float64] | None = None

    def of_rows(self, rows: list[int]) -> "Targets":
        return Targets(self.pairs[rows], None if self.between is None else self.between[np.ix_(rows, rows)])


def training_targets(groups: Sequence[Group], loss: LossArguments) -> list[Targets]:
    if not loss.teacher:
        return [Targets(_labelled(group, loss)) for group in groups]
    teacher = matcher_of(load_model(loss.teacher, None, "auto", shared=True))
    if isinstance(teacher, BiMatcher) and teacher.curve:
        teacher.curve = teacher.curve.in_training()
    # The sets that a recipe mixes in have names. They are there for what the teacher doesn't know.
    return [
        Targets(_labelled(group, loss)) if group.name else _taught(group, teacher, loss.teacher_weight)
        for group in tqdm(groups, "Asking the teacher", unit=" groups")
    ]


def softened(labels: NDArray, scores: NDArray[np.float64], weight: float) -> NDArray[np.float64]:
    """The labels with that `weight` of a teacher's `scores`, which alone stand for the undecided."""
    return np.where(labels == UNDECIDED, scores, (1 - weight) * labels + weight * scores)


def _labelled(group: Group, loss: LossArguments) -> NDArray[np.float64]:
    # In ArgKP the annotators disagreed; in a written tree, which has no topic, nothing is known of the pair.
    undecided = np.nan if loss.undecided_target is None or group.topic is None else loss.undecided_target
    return np.where(group.labels == UNDECIDED, undecided, group.labels)


def _taught(group: Group, teacher: Matcher, weight: float) -> Targets:
    """A bi-encoder also scores the arguments against each other, which costs it no more encoding."""
    arguments, key_points = list(group.arguments.values()), list(group.key_points.values())
    others = arguments if isinstance(teacher, BiMatcher) else []
    scores = teacher.score(arguments, key_points + others, group.topic, group.stance)
    pairs, between = np.hsplit(scores, [len(key_points)])
    return Targets(softened(group.labels, pairs, weight), between if others else None)
