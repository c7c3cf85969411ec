"""From a public data set's categories to themes and points, by the labels in its `labels.json`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from kpa.data.coded_texts import Code, CodedFrame, CodedText, cut
from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.runtime.folders import shipped_folder

POLARITIES = ("positive", "negative")
NO_OPINION = "no opinion"


@dataclass(frozen=True)
class Mention:
    """A category in a text. `polarity` is one of `POLARITIES`, `NO_OPINION`, or None if it could be either."""

    category: str
    polarity: str | None = None
    certain: bool = True


@dataclass(frozen=True)
class Aspect:
    """The labels of some categories. The annotation can't rule them out for a text in a `near` category.

    Both lists of categories may use `*`.
    """

    categories: Sequence[str]
    near: Sequence[str] = ()
    theme: Sequence[str] = ()
    positive: Sequence[str] = ()
    negative: Sequence[str] = ()
    description: str | None = None

    def codes(self) -> Iterator[Code]:
        name = self.categories[0]
        if self.theme:
            yield Code(name, "theme", self.theme, description=self.description)
        for polarity, labels in zip(POLARITIES, (self.positive, self.negative), strict=True):
            if labels:
                yield Code(f"{name} {polarity}", "point", labels)

    def marks(self, mentions: Iterable[Mention]) -> dict[str, int]:
        name = self.categories[0]
        related = [mention for mention in mentions if _among(mention.category, [*self.categories, *self.near])]
        if not related:
            return {}
        stated = {own.polarity for own in related if own.certain and _among(own.category, self.categories)}
        possible = {mention.polarity for mention in related}
        marks = {name: 1 if stated else UNDECIDED}
        for polarity, opposite in (POLARITIES, POLARITIES[::-1]):
            if polarity in stated:
                marks[f"{name} {polarity}"] = 1
            elif polarity in possible or (None in possible and opposite not in stated):
                marks[f"{name} {polarity}"] = UNDECIDED
        return marks


def aspect_groups(data_set: str, domain: str, texts: Mapping[str, Sequence[Mention]]) -> list[Group]:
    """`texts` gives each text's mentions."""
    labels = json.loads((shipped_folder("data_scripts") / data_set / "labels.json").read_bytes())[domain]
    aspects = [Aspect(**aspect) for aspect in labels["aspects"]]

    @cache
    def marks(mentions: frozenset[Mention]) -> dict[str, int]:
        return {code: mark for aspect in aspects for code, mark in aspect.marks(mentions).items()}

    coded = [
        CodedText(str(number), " ".join(text.split()), marks(frozenset(mentions)))
        for number, (text, mentions) in enumerate(texts.items())
    ]
    codes = [code for aspect in aspects for code in aspect.codes()]
    return cut(CodedFrame(f"{data_set}/{domain}", labels["question"], codes, coded))


def _among(category: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(category, pattern) for pattern in patterns)
