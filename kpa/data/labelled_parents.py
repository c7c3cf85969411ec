"""The counted lists of key points in `data_scripts/labelled_parents`, whose card gives the format."""

import json
from dataclasses import dataclass
from pathlib import Path

from kpa.data.frame_files import data_files, texts_at
from kpa.data.wordings import comments_of


@dataclass(frozen=True)
class Labelled:
    """`parents` are the places in its list of those that it may stand under, the best first."""

    text: str
    kind: str
    side: str | None
    parents: list[int]
    sentences: set[int]


@dataclass(frozen=True)
class LabelledParents:
    """The `key_points` were found and counted in these `comments` of `source`, or in some of them."""

    source: str
    comments: list[str]
    key_points: list[Labelled]


def labelled_parents(split: str = "train") -> list[LabelledParents]:
    return list(map(_read, data_files("labelled_parents", split)))


def _read(file: Path) -> LabelledParents:
    stored = json.loads(file.read_bytes())
    comments, rows = comments_of(stored["source"]), stored["key_points"]
    texts = texts_at([span for span, *_ in rows], comments, file, stored)
    key_points = [
        Labelled(text, kind, side, parents, set(map(int, sentences.split())))
        for text, (_, kind, side, parents, sentences) in zip(texts, rows, strict=True)
    ]
    return LabelledParents(stored["source"], comments, key_points)
