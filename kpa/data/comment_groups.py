"""Files of model-written comments and stories, as training data for a matcher. Their cards give the format."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from kpa.data.coded_texts import Code, CodedFrame, cut, deal
from kpa.data.frame_files import coded_texts, data_files
from kpa.data.groups import Group
from kpa.data.wordings import comments_in

WORDINGS = 3  # of each code of the stories


def comment_groups(split: str) -> list[Group]:
    """The short comments, whole, since no sentence of theirs is coded by itself."""
    groups = []
    for name, stored in _files("written_comments", split):
        codes = [Code(key, "point", [label]) for key, label in stored["codes"].items()]
        for number, (question, coded) in enumerate(stored["questions"].items(), 1):
            groups += cut(CodedFrame(f"{name}-{number}", question, codes, coded_texts(coded.items(), codes)))
    return groups


def story_groups(split: str) -> list[Group]:
    """Every sentence of a file meets each wording of its codes."""
    groups = []
    for name, stored in _files("written_stories", split):
        [question], comments = stored["questions"], comments_in(stored)
        places = (map(int, span.split(":")) for span in stored["sentences"])
        sentences = [comments[row][start:end] for row, start, end in places]
        labels = {key: [label, *stored["wordings"][key]] for key, label in stored["codes"].items()}
        for turn in range(WORDINGS):
            codes = [Code(key, "point", [own[turn]]) for key, own in labels.items()]
            texts = coded_texts(zip(sentences, stored["sentences"].values(), strict=True), codes)
            groups += deal(CodedFrame(name, question, codes, texts), 1)
    return groups


def _files(data_set: str, split: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Only `train` has any. The other files are for measuring whole summaries."""
    for file in data_files(data_set, split) if split == "train" else ():
        yield file.stem, json.loads(file.read_bytes())
