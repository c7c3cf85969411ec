"""What a bi-encoder is trained towards: the labels, softened by a teacher where there is one."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.matching.bi_matcher import BiMatcher
from kpa.matching.matcher import Matcher
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.scoring import score_split

logger = logging.getLogger(__name__)


def training_targets(groups: Sequence[Group], loss: LossArguments) -> list[NDArray[np.float64]]:
    """A matrix for each group, with NaN for the pairs to leave out."""
    if not loss.teacher:
        return [np.where(group.labels == UNDECIDED, _undecided(group, loss), group.labels) for group in groups]
    logger.info("Scoring the training data with the teacher, %s", loss.teacher)
    teacher = Matcher.from_pretrained(loss.teacher)
    teacher.engine.shared = True
    if isinstance(teacher, BiMatcher) and teacher.curve:
        teacher.curve = teacher.curve.in_training()
    weight = loss.teacher_weight
    return [
        np.where(group.labels == UNDECIDED, scores, (1 - weight) * group.labels + weight * scores)
        for group, scores in zip(groups, score_split(teacher, groups).scores, strict=True)
    ]


def _undecided(group: Group, loss: LossArguments) -> float:
    # In ArgKP the annotators disagreed; in a written tree, which has no topic, nothing is known of the pair.
    return np.nan if loss.undecided_target is None or group.topic is None else loss.undecided_target
