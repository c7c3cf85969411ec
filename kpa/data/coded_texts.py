"""Texts coded against a frame of themes and points, and how they are dealt into groups for training."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kpa.data.groups import Group, with_description

DESCRIBED_SHARE = 0.5


@dataclass(frozen=True)
class Code:
    """A theme or a point. Its `labels` mean the same and differ in style."""

    code: str
    kind: str
    labels: Sequence[str]
    parent: str | None = None
    description: str | None = None


@dataclass(frozen=True)
class CodedText:
    """`marks` is 1 or `UNDECIDED` by code. A code that it leaves out is a no."""

    id: str
    text: str
    marks: Mapping[str, int]


@dataclass(frozen=True)
class CodedFrame:
    name: str
    question: str
    codes: Sequence[Code]
    texts: Sequence[CodedText]
    needs_question: bool = False


def deal(frame: CodedFrame, count: int) -> list[Group]:
    """Deal the texts into `count` groups, each of which shows the next of every code's labels."""
    chance = random.Random(frame.name)
    groups = []
    for turn in range(min(count, len(frame.texts))):
        groups.append(group_of_texts(frame, frame.texts[turn::count], turn, chance))
    return groups


def group_of_texts(frame: CodedFrame, texts: Sequence[CodedText], turn: int, chance: random.Random) -> Group:
    key_points = {}
    for place, code in enumerate(frame.codes):
        label = code.labels[(place + turn) % len(code.labels)]
        if code.description and chance.random() < DESCRIBED_SHARE:
            label = with_description(label, code.description)
        key_points[f"{frame.name} {code.code}"] = label
    return Group(
        topic=frame.question,
        stance=None,
        arguments={f"{frame.name} {text.id}": text.text for text in texts},
        key_points=key_points,
        labels=np.array([[text.marks.get(code.code, 0) for code in frame.codes] for text in texts], np.int8),
        needs_topic=frame.needs_question,
        name=frame.name,
    )
