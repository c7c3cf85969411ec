"""Matching data in the form that training and scoring use: one matrix of labels for each group of texts."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kpa.evaluation.mean_average_precision import UNDECIDED


@dataclass(frozen=True, eq=False)
class Group:
    """The arguments and key points of one topic and stance. `labels` is [arguments, key points].

    With `needs_topic` the labels hold only under the topic. `name` is the frame or domain that it comes from.
    No teacher is asked about a group that is `beyond_teacher`, since it is in other languages.
    """

    topic: str | None
    stance: int | None
    arguments: Mapping[str, str]  # by id
    key_points: Mapping[str, str]
    labels: NDArray[np.int8]
    needs_topic: bool = False
    name: str = ""
    beyond_teacher: bool = False

    @property
    def has_labels(self) -> bool:
        return bool((self.labels != UNDECIDED).any())


def with_description(label: str, description: str) -> str:
    """A key point and its description as the one text that a model reads."""
    label, description = label.strip(), description.strip()
    if not description:
        return label
    repeats_label = re.match(rf"{re.escape(label)}(?!\w)", description, re.IGNORECASE)
    return description if repeats_label else f"{label}: {description}"


def groups_of_pairs(pairs: Iterable[Mapping[str, Any]]) -> list[Group]:
    """Gather the rows of an ArgKP split."""
    rows = defaultdict(list)
    for pair in pairs:
        rows[pair["topic"], pair["stance"]].append(pair)
    groups = []
    for (topic, stance), members in sorted(rows.items()):
        arguments = {pair["arg_id"]: pair["argument"] for pair in members}
        key_points = {pair["key_point_id"]: pair["key_point"] for pair in members}
        labelled = {(pair["arg_id"], pair["key_point_id"]): pair["label"] for pair in members}
        labels = np.array([[labelled[row, column] for column in key_points] for row in arguments], np.int8)
        groups.append(Group(topic, stance, arguments, key_points, labels))
    return groups


def sample_arguments(groups: Sequence[Group], most: int | None) -> list[Group]:
    """About `most` arguments in all, the same share of each group, and the same ones in every run."""
    total = sum(len(group.arguments) for group in groups)
    if most is None or most >= total:
        return list(groups)
    sampled = []
    for group in groups:
        items = list(group.arguments.items())
        size = min(len(items), max(2, round(len(items) * most / total)))
        rows = sorted(random.Random(0).sample(range(len(items)), size))
        sampled.append(replace(group, arguments=dict(items[row] for row in rows), labels=group.labels[rows]))
    return sampled
