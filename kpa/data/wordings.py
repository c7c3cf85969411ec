"""The labelled texts that train the editors, whose cards in `data_scripts` give the formats."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kpa.data.comment_sources import source_texts
from kpa.data.frame_files import data_files, frame_files, read_frame, texts_at
from kpa.data.opinions import as_typed
from kpa.runtime.folders import shipped_folder

WRITTEN = "written_answers"


@dataclass(frozen=True)
class LabelledWordings:
    """`pieces` and `phrases` give the label of each text that was judged among the `comments`."""

    name: str
    comments: list[str]
    pieces: dict[str, str]
    phrases: dict[str, str]
    language: str = "en"


@dataclass(frozen=True)
class LabelledCores:
    """`cores` has those of each sentence that was read. `runs` gives the label of each that was judged on its own."""

    name: str
    cores: dict[str, list[str]]
    runs: dict[str, str]


@dataclass(frozen=True)
class LabelledPart:
    """`label` says what became of the meaning when `text` was cut out of its `sentence`."""

    source: str
    sentence: str
    text: str
    label: str


def labelled_wordings() -> list[LabelledWordings]:
    return list(map(_read, data_files("wordings", "labels")))


def labelled_headings(split: str = "train") -> list[LabelledWordings]:
    """Only phrases, in lower case, each judged as a heading of its own file."""
    return list(map(_read_headings, data_files("headings", split)))


def labelled_cores() -> list[LabelledCores]:
    return list(map(_read_cores, data_files("cores", "labels")))


def labelled_parts() -> list[LabelledPart]:
    return [
        LabelledPart(file.stem, sentence, text, label)
        for file in data_files("parts", "labels")
        for label, own in _read_spans(file)[1].items()
        for (_, sentence), (_, text) in zip(own[::2], own[1::2], strict=True)
    ]


def written_wordings() -> dict[str, dict[str, list[str]]]:
    """The texts of each label, by language."""
    return {file.stem: json.loads(file.read_bytes()) for file in data_files("written_wordings", "texts")}


def written_names() -> tuple[list[str], list[str]]:
    """The wordings that name a private person, and those that look alike and name none."""
    stored = json.loads((shipped_folder("data_scripts") / "written_names" / "wordings.json").read_bytes())
    return stored["private"], stored["public"]


def comments_of(source: str) -> list[str]:
    """The rows of a real source or a file of model-written comments, or all the model-written answers in order."""
    if source.startswith(("written_comments/", "written_stories/")):
        return comments_in(json.loads((shipped_folder("data_scripts") / f"{source}.json").read_bytes()))
    if source == WRITTEN:
        return [answer.text for frame in frame_files(WRITTEN) for answer in read_frame(frame).texts]
    return source_texts(source)


def comments_in(stored: Mapping[str, Any]) -> list[str]:
    """Those of a file of model-written comments, in order."""
    return [comment for coded in stored["questions"].values() for comment in coded]


def _read(file: Path) -> LabelledWordings:
    stored = json.loads(file.read_bytes())
    comments, kinds = comments_of(stored["source"]), (stored["pieces"], stored["phrases"])
    spans = [span for kind in kinds for own in kind.values() for span in own.split()]
    texts = iter(texts_at(spans, comments, file, stored))
    pieces, phrases = ({next(texts): label for label, own in kind.items() for _ in own.split()} for kind in kinds)
    return LabelledWordings(file.stem, comments, pieces, phrases)


def _read_spans(file: Path) -> tuple[list[str], dict[str, list[tuple[str, str]]]]:
    """The source's rows, and for each label the row and the text of each of its spans."""
    stored = json.loads(file.read_bytes())
    comments = comments_of(stored["source"])
    labelled = [(label, span) for label, spans in stored["spans"].items() for span in spans.split()]
    texts = map(as_typed, texts_at([span for _, span in labelled], comments, file, stored))
    found: dict[str, list[tuple[str, str]]] = {label: [] for label in stored["spans"]}
    for (label, span), text in zip(labelled, texts, strict=True):
        found[label].append((span.partition(":")[0], text))
    return comments, found


def _read_headings(file: Path) -> LabelledWordings:
    comments, found = _read_spans(file)
    phrases = {text.lower(): label for label in found for _, text in found[label]}
    return LabelledWordings(file.stem, comments, {}, phrases)


def _read_cores(file: Path) -> LabelledCores:
    _, found = _read_spans(file)
    read, marked = found.pop("sentence"), found.pop("core")
    cores = {text: [core for its, core in marked if its == row and core in text] for row, text in read}
    return LabelledCores(file.stem, cores, {text: label for label, own in found.items() for _, text in own})
