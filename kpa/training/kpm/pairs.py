"""The pairs that a cross-encoder trains on: all, or those that a bi-encoder finds hard, and any teacher's scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from kpa.data.groups import Group
from kpa.errors import KpaError
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.matching.loading import load_model
from kpa.matching.matcher import Matcher, matcher_of
from kpa.runtime.engines import INPUTS_AT_A_TIME
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.quoting import quoted_groups
from kpa.training.kpm.targets import softened

# A judge is asked mostly about the top of a key point's list, so a pair's chance falls with this power of its rank.
RANK_POWER = 1.5
MATCH_BONUS = 1.5  # log-odds for a true match, since those that the bi-encoder ranks low teach most


@dataclass(frozen=True)
class LabelledPair:
    argument: str
    key_point: str
    label: float  # the chance of a match
    topic: str | None
    stance: int | None
    beyond_teacher: bool = False  # as its group is


def training_pairs(groups: Sequence[Group], loss: LossArguments, seed: int) -> list[LabelledPair]:
    teacher = matcher_of(load_model(loss.teacher, None, "auto", shared=True)) if loss.teacher else None
    pairs = _chosen_pairs([*groups, *(quoted_groups(groups) if loss.quoted_key_points else [])], loss, seed)
    if teacher is None:
        return pairs
    asked = [pair for pair in pairs if not pair.beyond_teacher]
    scores = scores_of(teacher, asked, "Asking the teacher")
    targets = iter(softened(np.array([pair.label for pair in asked]), scores, loss.teacher_weight).tolist())
    return [pair if pair.beyond_teacher else replace(pair, label=next(targets)) for pair in pairs]


def scores_of(matcher: Matcher, pairs: Sequence[LabelledPair], progress: str | None = None) -> NDArray[np.float64]:
    places, scores = defaultdict(list), np.zeros(len(pairs))
    for place, pair in enumerate(pairs):
        places[pair.topic, pair.stance if pair.topic else None].append(place)
    with tqdm(total=len(pairs), desc=progress, disable=not progress, unit=" pairs") as bar:
        for (topic, stance), own in places.items():
            for part in (own[at : at + INPUTS_AT_A_TIME] for at in range(0, len(own), INPUTS_AT_A_TIME)):
                scores[part] = matcher.score_pairs(
                    [(pairs[at].argument, pairs[at].key_point) for at in part], topic, stance
                )
                bar.update(len(part))
    return scores


def _chosen_pairs(groups: Sequence[Group], loss: LossArguments, seed: int) -> list[LabelledPair]:
    def labels_of(group: Group) -> NDArray:
        return group.labels.clip(min=0) if loss.teacher and not group.beyond_teacher else group.labels

    if loss.miner is None:
        return [pair for group in groups for pair in _pairs(group, np.argwhere(labels_of(group) != UNDECIDED))]
    miner, generator = matcher_of(load_model(loss.miner, None, "auto", shared=True)), np.random.default_rng(seed)
    pairs: list[LabelledPair] = []
    for group in tqdm(groups, "Finding hard pairs", unit=" groups"):
        scores = miner.score(group.arguments.values(), group.key_points.values())
        places = hard_pairs(scores, labels_of(group), round(loss.mined_pairs * len(scores)), generator)
        bare = (generator.random(len(places)) < loss.topic_dropout) & (not group.needs_topic)
        pairs += [*_pairs(group, places[~bare]), *_pairs(group, places[bare], with_topic=False)]
    if not pairs:
        raise KpaError(f"--mined_pairs {loss.mined_pairs} for each text comes to no pair in any group. Raise it.")
    return pairs


def hard_pairs(scores: NDArray, labels: NDArray, count: int, generator: np.random.Generator) -> NDArray[np.intp]:
    """A weighted sample of labelled (argument, key point) places, without replacement, by Gumbel's trick."""
    ranks = 1 + np.argsort(np.argsort(-scores, axis=0, kind="stable"), axis=0)
    keys = MATCH_BONUS * (labels == 1) - RANK_POWER * np.log(ranks) + generator.gumbel(size=scores.shape)
    known = labels != UNDECIDED
    return np.argwhere(known)[np.argsort(-keys[known])[:count]]


def _pairs(group: Group, places: NDArray[np.intp], *, with_topic: bool = True) -> Iterator[LabelledPair]:
    arguments, key_points = list(group.arguments.values()), list(group.key_points.values())
    topic = group.topic if with_topic else None
    for row, column in places.tolist():
        label = int(group.labels[row, column])
        yield LabelledPair(arguments[row], key_points[column], label, topic, group.stance, group.beyond_teacher)
