"""The labelled wordings of the model-written comments in other languages, whose card gives the format."""

import json

from kpa.data.frame_files import data_files
from kpa.data.wordings import LabelledHeadings, LabelledWordings, comments_in

PASSING = "passing"  # the label of a well-formed phrase that is no subject of its file


def foreign_wordings(passing: str = "vague") -> list[LabelledWordings]:
    """A phrase that is `PASSING` gets the label `passing`."""
    found = []
    for file in data_files("foreign_comments", "train"):
        stored = json.loads(file.read_bytes())
        pieces, phrases = (
            {text: passing if label == PASSING else label for label, texts in stored[kind].items() for text in texts}
            for kind in ("pieces", "phrases")
        )
        found.append(LabelledWordings(file.stem, comments_in(stored), pieces, phrases, stored["language"]))
    return found


def foreign_headings() -> list[LabelledHeadings]:
    return [
        LabelledHeadings(one.name, one.comments, {text.lower(): own for text, own in one.phrases.items()}, one.language)
        for one in foreign_wordings(passing="none")
    ]
