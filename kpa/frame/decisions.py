"""What the analyst decided, and what an audit tests. A decision is about a comment's text, wherever that stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from unicodedata import normalize

from kpa.runtime.strings import encodable

Marks = dict[str, dict[str, bool]]  # by `comment_key`, then by code: whether the comment has it


@dataclass(frozen=True)
class Scores:
    """The model's chances for one key point. `places` are in the audit's order, and those left out have none."""

    places: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    known: tuple[int, ...] = ()  # the places whose chance is a decision, 0 or 1


@dataclass(frozen=True)
class Decisions:
    """Heads learn from what is `imported` by --coded-column and `taught` in a review, never from what is `audited`."""

    imported: Marks = field(default_factory=dict)
    taught: Marks = field(default_factory=dict)
    audited: Marks = field(default_factory=dict)
    # By code, the scores as the audit began. Later teaching passes over audited comments, and would bias an estimate.
    forecasts: dict[str, Scores] = field(default_factory=dict)
    tested: dict[str, Scores] = field(default_factory=dict)  # today's scores of the audited comments, overruled or not
    population: str = ""  # a digest of the comments that those two belong to
    actions: tuple[str, ...] = ()  # the last one taken in from each reading of a journal

    @cached_property
    def learned(self) -> Marks:
        return _layered(self.imported, self.taught)

    @cached_property
    def final(self) -> Marks:
        return _layered(self.learned, self.audited)

    def carried(self, parts: Mapping[str, Sequence[str]]) -> "Decisions":
        """For an edited frame. `parts` gives each of its codes, with the earlier codes that make up that entry."""
        targets = {part: code for code, own in parts.items() for part in own}
        forecasts = {
            code: _of_any([self.forecasts[part] for part in own])
            for code, own in parts.items()
            if self.forecasts.keys() >= set(own)
        }
        final = _carried(self.final, targets)
        imported, taught, audited = (
            {key: {code: final[key][code] for code in own} for key, own in _carried(marks, targets).items()}
            for marks in (self.imported, self.taught, self.audited)
        )
        audited = {  # a no that passed over a part would bias the estimate, so the audit asks again
            key: {code: yes for code, yes in own.items() if yes or self.final[key].keys() >= set(parts[code])}
            for key, own in audited.items()
        }
        return replace(self, imported=imported, taught=taught, audited=audited, forecasts=forecasts, tested={})


def comment_key(text: str) -> str:
    """Comments are identical if they differ only in spacing, or in how their accents are encoded."""
    return encodable(" ".join(normalize("NFC", text).split()))


def marked(marks: Marks, key: str, said: Mapping[str, bool]) -> Marks:
    return marks | {key: {**marks.get(key, {}), **said}} if said else marks


def _layered(lower: Marks, upper: Marks) -> Marks:
    return lower | {key: lower.get(key, {}) | own for key, own in upper.items()}


def _carried(marks: Marks, targets: Mapping[str, str]) -> Marks:
    """A yes to any part of a merged entry is a yes to it."""
    carried: Marks = {}
    for key, own in marks.items():
        for part in filter(targets.__contains__, own):
            said = carried.setdefault(key, {})
            said[targets[part]] = said.get(targets[part], False) or own[part]
    return carried


def _of_any(parts: Sequence[Scores]) -> Scores:
    if len(parts) == 1:
        return parts[0]
    pairs = [dict(zip(part.places, part.chances, strict=True)) for part in parts]
    chances = dict(sorted(pair for own in pairs for pair in own.items()))
    known = set.intersection(*(set(part.known) for part in parts))
    known |= {place for part, own in zip(parts, pairs, strict=True) for place in part.known if own.get(place)}
    return Scores(tuple(chances), tuple(chances.values()), tuple(sorted(known)))
