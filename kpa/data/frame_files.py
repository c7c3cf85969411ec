"""The frames of the coded comments and of the written surveys, whose cards give the format."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kpa.data.coded_texts import Code, CodedFrame, CodedText, deal
from kpa.data.comment_sources import source_texts
from kpa.data.groups import Group
from kpa.errors import KpaError
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.runtime.folders import shipped_folder

GROUPS_PER_FRAME = 3
HELD_OUT_SUBJECTS = (
    "electoral-reform",
    "argkp-urbanization",
    "argkp-vocational",
    "farmland",
    "roast-phones",
    "foreign-intervention-3",
    "argkp-retirement",
)
HELD_OUT_SURVEYS_EVERY = 8
HELD_OUT_CONTRASTS_EVERY = 9


def coded_comments_groups(split: str) -> list[Group]:
    held_out = split == "validation"
    files = [file for file in frame_files("coded_comments") if file.stem.startswith(HELD_OUT_SUBJECTS) == held_out]
    texts_of = cache(source_texts)
    return [group for file in files for group in deal(read_frame(file, texts_of), GROUPS_PER_FRAME)]


def written_answers_groups(split: str) -> list[Group]:
    frames = [read_frame(file) for file in frame_files("written_answers")]
    # The two surveys of a question pair share their answers, so neither can be held out.
    single = [frame.name for frame in frames if not frame.needs_question]
    held_out = single[HELD_OUT_SURVEYS_EVERY - 1 :: HELD_OUT_SURVEYS_EVERY]
    chosen = [frame for frame in frames if (frame.name in held_out) == (split == "validation")]
    return [group for frame in chosen for group in deal(frame, GROUPS_PER_FRAME)]


def contrast_groups(data_set: str, split: str) -> list[Group]:
    """A group for each way in which a frame words its codes."""
    return [group for file in _files_of(data_set, split) for group in _by_wording(read_frame(file))]


def reply_groups(data_set: str, split: str) -> list[Group]:
    """Likewise, for each question of a survey."""
    return [group for survey in reply_surveys(data_set, split) for frame in survey for group in _by_wording(frame)]


def reply_surveys(data_set: str, split: str) -> list[list[CodedFrame]]:
    """A frame for each question."""
    return [list(_by_question(file)) for file in _files_of(data_set, split)]


def frame_files(data_set: str) -> list[Path]:
    return data_files(data_set, "frames")


def data_files(data_set: str, folder: str) -> list[Path]:
    return sorted((shipped_folder("data_scripts") / data_set / folder).glob("*.json"))


def read_codes(file: Path) -> list[Code]:
    return [Code(**code) for code in json.loads(file.read_bytes())["codes"]]


def read_frame(file: Path, texts_of: Callable[[str], Sequence[str]] = source_texts) -> CodedFrame:
    """`texts_of` gives the rows of the source that a frame of real sentences names."""
    stored = json.loads(file.read_bytes())
    codes = read_codes(file)
    sentences = list(stored["coded"])
    if "source" in stored:
        sentences = texts_at(sentences, texts_of(stored["source"]), file, stored)
    texts = coded_texts(zip(sentences, stored["coded"].values(), strict=True), codes)
    return CodedFrame(file.stem, stored["question"], codes, texts, stored["needs_question"])


def texts_at(spans: Sequence[str], rows: Sequence[str], file: Path, stored: Mapping[str, Any]) -> list[str]:
    """The text of each `row:start:end`, checked against the SHA-256 that `file` has `stored`."""
    places = (map(int, span.split(":")) for span in spans)
    sentences = [" ".join(rows[row][start:end].split()) for row, start, end in places if row < len(rows)]
    if hashlib.sha256("\n".join(sentences).encode()).hexdigest() != stored["sha256"]:
        raise KpaError(
            f"{file}: its spans in {stored['source']} are not the sentences that were coded, as their SHA-256 differs. "
            "Restore that file, or code the sentences again."
        )
    return sentences


def _files_of(data_set: str, split: str) -> list[Path]:
    files = frame_files(data_set)
    held_out = files[HELD_OUT_CONTRASTS_EVERY - 1 :: HELD_OUT_CONTRASTS_EVERY]
    return [file for file in files if (file in held_out) == (split == "validation")]


def _by_wording(frame: CodedFrame) -> list[Group]:
    return deal(frame, min(len(code.labels) for code in frame.codes))


def _by_question(file: Path) -> Iterator[CodedFrame]:
    codes = read_codes(file)
    for number, (question, coded) in enumerate(json.loads(file.read_bytes())["questions"].items(), 1):
        yield CodedFrame(
            f"{file.stem}-{number}", question, codes, coded_texts(coded.items(), codes), needs_question=True
        )


def coded_texts(listed: Iterable[tuple[str, str]], codes: Sequence[Code]) -> list[CodedText]:
    parents = {code.code: code.parent for code in codes}
    return [CodedText(str(number), text, _marks(own.split(), parents)) for number, (text, own) in enumerate(listed)]


def _marks(listed: Sequence[str], parents: Mapping[str, str | None]) -> dict[str, int]:
    """A code implies its ancestors, and `?code` leaves undecided those that nothing else implies."""
    doubtful = [above for mark in listed if mark.startswith("?") for above in _lineage(mark[1:], parents)]
    certain = [above for mark in listed if not mark.startswith("?") for above in _lineage(mark, parents)]
    return dict.fromkeys(doubtful, UNDECIDED) | dict.fromkeys(certain, 1)


def _lineage(code: str | None, parents: Mapping[str, str | None]) -> Iterator[str]:
    while code is not None:
        yield code
        code = parents[code]
