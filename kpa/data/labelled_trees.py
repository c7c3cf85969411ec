"""The lists of real key points in `data_scripts/labelled_trees`, whose card gives the format."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from kpa.data.frame_files import data_files, texts_at
from kpa.data.wordings import comments_of

HOLD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class LabelledTree:
    """At `[i, j]`, `supports` says that `i` is under `j` or equivalent to it, and `opposes` that it is its opposite.

    `wordings` has each key point's label as a wording. The key points were found in these `comments` of `source`.
    """

    key_points: Sequence[str]
    supports: NDArray[np.bool_]
    opposes: NDArray[np.bool_]
    wordings: Sequence[str] = ()
    comments: Sequence[str] = ()
    source: str = ""


def labelled_trees() -> tuple[list[LabelledTree], list[LabelledTree]]:
    """Those to train on, and those held out."""
    files, comments = data_files("labelled_trees", "labels"), cache(comments_of)
    held_out = files[::HOLD_OUT_ONE_IN]
    return (
        [read_labelled_tree(file, comments) for file in files if file not in held_out],
        [read_labelled_tree(file, comments) for file in held_out],
    )


def read_labelled_tree(file: Path, comments_of: Callable[[str], Sequence[str]]) -> LabelledTree:
    stored = json.loads(file.read_bytes())
    comments, labels = comments_of(stored["source"]), [label.split() for label in stored["key_points"].values()]
    same, under, opposite = (np.zeros((len(labels),) * 2, bool) for _ in range(3))
    for place, (_, *marks) in enumerate(labels):
        for mark in marks:
            {"=": same, "<": under, "!": opposite}[mark[0]][place, int(mark[1:])] = True
    supports = np.isfinite(shortest_path(same | same.T | under))
    equivalent = supports & supports.T
    opposes = equivalent @ (opposite | opposite.T) @ equivalent & ~(supports | supports.T)
    np.fill_diagonal(supports, False)
    texts = texts_at(list(stored["key_points"]), comments, file, stored)
    wordings, own = [label[0] for label in labels], comments[slice(*stored["rows"])]
    return LabelledTree(texts, supports, opposes, wordings, own, stored["source"])
