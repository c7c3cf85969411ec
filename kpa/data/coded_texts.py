"""Texts coded against a frame of themes and points, and how they are dealt into groups for training."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kpa.data.groups import Group, with_description

DESCRIBED_SHARE = 0.5
MOST_TEXTS = 200
MOST_WORDS = 35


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
    """Deal the texts into `count` groups, like cards."""
    return [_group(frame, frame.texts[turn::count], turn) for turn in range(min(count, len(frame.texts)))]


def cut(frame: CodedFrame) -> list[Group]:
    """Cut the short texts into groups of at most `MOST_TEXTS`, keeping neighbours together."""
    texts = [text for text in frame.texts if is_short(text.text)]
    count = math.ceil(len(texts) / MOST_TEXTS)
    bounds = pairwise(len(texts) * turn // max(count, 1) for turn in range(count + 1))
    return [_group(frame, texts[start:end], turn) for turn, (start, end) in enumerate(bounds)]


def is_short(text: str) -> bool:
    return 0 < len(text.split()) <= MOST_WORDS


def _group(frame: CodedFrame, texts: Sequence[CodedText], turn: int) -> Group:
    """Each turn shows the next of every code's labels."""
    chance = random.Random(f"{frame.name} {turn}")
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
