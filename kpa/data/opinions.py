"""ROAST's reviews as people would type them, with the place of each opinion that its annotators marked."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kpa.data.loading import load_dataset
from kpa.data.roast_groups import IMPLICIT

# ROAST has spaces around all punctuation.
_ADDED_SPACE = re.compile(r" (?=[.,!?;:)%])|(?<=[($]) | (?=' (?:s|t|m|d|ll|re|ve)\b)|(?<=') (?=(?:s|t|m|d|ll|re|ve)\b)")
_IN_NUMBER = re.compile(r"(?<=\d[.,]) (?=\d)")


@dataclass(frozen=True)
class Opinion:
    """`polarity` is positive, negative, neutral or conflict. Unless `is_certain`, it may be elsewhere."""

    start: int
    end: int
    polarity: str
    is_certain: bool


@dataclass(frozen=True)
class AnnotatedReview:
    domain: str
    text: str
    opinions: tuple[Opinion, ...]

    def polarities(self, start: int, end: int) -> set[str] | None:
        """Those of the opinions in a part of the text. None where the annotation leaves that in doubt."""
        within = [opinion for opinion in self.opinions if opinion.start < end and start < opinion.end]
        certain = {opinion.polarity for opinion in within if opinion.is_certain}
        return certain if certain == {opinion.polarity for opinion in within} else None


def roast_reviews(split: str) -> list[AnnotatedReview]:
    """The published splits share reviews, and only `train` keeps those."""
    dataset = load_dataset("roast")
    seen = set() if split == "train" else set(dataset["train"]["text"])
    rows = {row["text"]: row for row in dataset[split].to_list() if row["text"] not in seen}
    return [annotated(row["domain"], text, row["aspects"]) for text, row in rows.items()]


def annotated(domain: str, text: str, aspects: list[Mapping[str, str]]) -> AnnotatedReview:
    text = as_typed(text)
    return AnnotatedReview(domain, text, tuple(opinion for aspect in aspects for opinion in _placed(aspect, text)))


def _placed(aspect: Mapping[str, str], text: str) -> Iterator[Opinion]:
    """At its words. One that is only implied is somewhere about its target, or else anywhere."""
    spans = _spans(aspect["opinion"], text)
    for start, end in spans or _spans(aspect["target"], text) or [(0, len(text))]:
        yield Opinion(start, end, aspect["polarity"], is_certain=len(spans) == 1)


def _spans(words: str, text: str) -> list[tuple[int, int]]:
    if words == IMPLICIT or not (words := as_typed(words)):
        return []
    spans, start = [], -1
    while (start := text.find(words, start + 1)) >= 0:
        end = start + len(words)
        if not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()):
            spans.append((start, end))
    return spans


def as_typed(text: str) -> str:
    return _IN_NUMBER.sub("", _ADDED_SPACE.sub("", text.strip()))
