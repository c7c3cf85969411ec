"""The labelled wordings of model-written comments: those in other languages, and the English stories."""

import json
from pathlib import Path

from kpa.data.frame_files import data_files
from kpa.data.wordings import LabelledWordings, comments_in

PASSING = "passing"  # the label of a well-formed phrase that is no subject of its file


def foreign_wordings(passing: str = "vague") -> list[LabelledWordings]:
    """A phrase that is `PASSING` gets the label `passing`."""
    return [_read(file, passing) for file in data_files("foreign_comments", "train")]


def story_wordings() -> list[LabelledWordings]:
    return [_read(file, "none") for file in data_files("written_stories", "train")]


def _read(file: Path, passing: str) -> LabelledWordings:
    stored = json.loads(file.read_bytes())
    pieces, phrases = (
        {text: passing if label == PASSING else label for label, texts in stored[kind].items() for text in texts}
        for kind in ("pieces", "phrases")
    )
    return LabelledWordings(file.stem, comments_in(stored), pieces, phrases, stored.get("language", "en"))
