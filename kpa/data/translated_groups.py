"""The written sets in other languages. A file holds only translations, and the originals the codes."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from kpa.data.codebook_groups import codebook_groups
from kpa.data.coded_texts import CodedFrame, deal
from kpa.data.frame_files import frame_files, read_frame
from kpa.data.groups import Group
from kpa.errors import KpaError

GROUPS_IN_ENGLISH, CODEBOOKS = 2, 2


def translated_groups(kind: str, in_english: Callable[[str], list[Group]], split: str) -> list[Group]:
    """The English frame over all translations; then the translated frame over its language's, and their originals."""
    frames = _frames(kind, in_english(split))
    return [group for mixed, own in frames for group in (*deal(mixed, GROUPS_IN_ENGLISH), *deal(own, 1))]


def translated_codebook_groups(kind: str, in_english: Callable[[str], list[Group]], split: str) -> list[Group]:
    """Likewise, with codebooks for the frames."""
    groups = []
    for mixed, own in _frames(kind, in_english(split)):
        groups += codebook_groups("written_codebooks", deal(mixed, GROUPS_IN_ENGLISH))
        groups += codebook_groups("translated_codebooks", deal(own, CODEBOOKS))
    return groups


def _frames(kind: str, in_english: Sequence[Group]) -> list[tuple[CodedFrame, CodedFrame]]:
    """A translation is in the split of its original."""
    names = {group.name for group in in_english}
    originals = {file.name: file for file in frame_files(f"written_{kind}")}
    files = [file for file in frame_files(f"translated_{kind}") if file.stem in names]
    return [frames_of_translation(file, read_frame(originals[file.name])) for file in files]


def frames_of_translation(file: Path, original: CodedFrame) -> tuple[CodedFrame, CodedFrame]:
    """The English frame and the translated one, each with its texts."""
    stored = json.loads(file.read_bytes())
    if hashlib.sha256("\n".join(text.text for text in original.texts).encode()).hexdigest() != stored["sha256"]:
        raise KpaError(
            f"{file}: the English answers are not those that were translated, as their SHA-256 differs. "
            "Restore the English frame's file, or translate its answers again."
        )
    english = {text.id: text for text in original.texts}
    texts = {
        language: [replace(english[id], id=f"{id} {language}", text=text) for id, text in answers.items()]
        for language, answers in stored["answers"].items()
    }
    labels, language = stored["labels"], stored["language"]
    mixed = replace(original, texts=[text for own in texts.values() for text in own])
    translated = replace(
        original,
        question=stored["question"],
        codes=[replace(c, labels=[labels[c.code]], description=None) for c in original.codes if c.code in labels],
        texts=[*texts[language], *(english[id] for id in stored["answers"][language])],
    )
    return mixed, translated
