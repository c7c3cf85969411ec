"""The sentences of the model-written stories, as training data for a matcher. Their card gives the format."""

import json
from pathlib import Path

from kpa.data.coded_texts import Code, CodedFrame, deal
from kpa.data.frame_files import coded_texts, data_files
from kpa.data.groups import Group
from kpa.data.wordings import comments_in

WORDINGS = 3  # of each code


def story_groups() -> list[Group]:
    """Every sentence of a file meets each wording of its codes."""
    return [
        deal(_frame(file, turn), 1)[0] for file in data_files("written_stories", "train") for turn in range(WORDINGS)
    ]


def _frame(file: Path, turn: int) -> CodedFrame:
    stored = json.loads(file.read_bytes())
    [question], comments = stored["questions"], comments_in(stored)
    codes = [Code(key, "point", [[label, *stored["wordings"][key]][turn]]) for key, label in stored["codes"].items()]
    places = (map(int, span.split(":")) for span in stored["sentences"])
    sentences = (comments[row][start:end] for row, start, end in places)
    texts = coded_texts(zip(sentences, stored["sentences"].values(), strict=True), codes)
    return CodedFrame(file.stem, question, codes, texts)
