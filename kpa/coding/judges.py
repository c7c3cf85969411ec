"""Judges: whatever can say how likely it is that a sentence makes a point."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kpa.coding.encoder import CosineScale, Encoder
from kpa.coding.fitting import SURE
from kpa.coding.heads import ANALYST, EXAMPLE, Head
from kpa.matching.matcher import Matcher, joined
from kpa.text.casing import cased_alike, unshouted
from kpa.text.language import is_foreign

QUESTION_WORDS = 25  # a longer question is cut to its end, which is where surveys ask
UNRELATED = (
    "The kettle is in the cupboard.",
    "My uncle plays the trumpet.",
    "It rained on Tuesday.",
    "Owls hunt at night.",
)
CLEARLY = 1.0  # the logits by which a sentence must beat those
LEADING = 0.35  # a question leads if that bar is above this, since a head may count an answer below even odds
LANGUAGE_MODEL = "language model: "  # begins the name of such a judge, so that it can pass for no other
JUDGES_SAY = 0.8  # against the matcher's that seconds it
# That matcher's logit is kept within the first, since it can be sure where a detail is missing. The second is added.
SUREST_SECOND, LENIENCE = 3.0, 0.75


@dataclass(frozen=True)
class Case:
    """Does the sentence make the point of this head? `question` is what the sentence answers, or ""."""

    sentence: str
    head: Head
    question: str


class Judge(Protocol):
    @property
    def name(self) -> str:
        """It marks the judge's answers."""

    def __call__(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        """A probability for each case, or NaN where it has no answer."""


@dataclass(frozen=True)
class MatcherJudge:
    name: str
    matcher: Matcher
    _bars: dict[tuple[str, str], float] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __call__(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        """A question may make the point by itself, as "Do you agree that…?" does, and lend it to any sentence.

        There a sentence that does not clearly beat some unrelated ones is read again without the question.
        """
        answers, bars = self._read(cases), self._bars_of(cases)
        is_lent = (bars > LEADING) & (answers < bars)
        answers[is_lent] = self._read([replace(case, question="") for case in compress(cases, is_lent)])
        return answers

    def _bars_of(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        """The answer that each must reach, or 0 where it has no question."""
        asked = [(case.head.text, case.question) for case in cases]
        new = [(point, question) for point, question in dict.fromkeys(asked) if question]
        new = [pair for pair in new if pair not in self._bars]
        unrelated = self._read([Case(text, Head(point), question) for point, question in new for text in UNRELATED])
        highest = unrelated.reshape(len(new), len(UNRELATED)).max(axis=1)
        self._bars.update(zip(new, expit(logit(highest) + CLEARLY), strict=True))
        return np.array([self._bars.get(pair, 0) for pair in asked])

    def _read(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        places = defaultdict(list)
        for place, case in enumerate(cases):
            places[" ".join(case.question.split()[-QUESTION_WORDS:])].append(place)
        answers = np.zeros(len(cases))
        for question, own in places.items():
            pairs = [(unshouted(cases[place].sentence), unshouted(cases[place].head.text)) for place in own]
            pairs = [cased_alike(*pair, self.matcher.engine.rarity) for pair in pairs]
            answers[own] = self.matcher.score_pairs(pairs, question or None)
        return answers


@dataclass(frozen=True)
class ByLanguage:
    """The better judge of English reads the cases that are all in English, and the `other` one reads the rest."""

    english: Judge
    other: Judge

    @property
    def name(self) -> str:
        return self.other.name

    def __call__(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        foreign = np.array([is_foreign(case.sentence) or is_foreign(case.head.text) for case in cases], bool)
        answers = np.zeros(len(cases))
        for judge, own in ((self.english, ~foreign), (self.other, foreign)):
            answers[own] = judge(list(compress(cases, own)))
        return answers


@dataclass(frozen=True)
class Seconded:
    """A judge whose answers are joined with the matcher's, for a matcher that is good enough to add to them.

    It reads the matcher's topic in place of a missing question. Other judges don't: it harms the multilingual one.
    """

    judge: Judge
    encoder: Encoder
    scale: CosineScale

    @property
    def name(self) -> str:
        return self.judge.name

    def __call__(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        if not cases:
            return np.zeros(0)
        embed = self.encoder.embed
        cosines = (embed([case.sentence for case in cases]) * embed([case.head.text for case in cases])).sum(axis=1)
        logits = (self.scale.slope * (cosines - self.scale.centre)).clip(-SUREST_SECOND, SUREST_SECOND)
        answers = self.judge([replace(case, question=case.question or self.encoder.topic or "") for case in cases])
        return joined(answers.clip(SURE, 1 - SURE), expit(logits + LENIENCE), JUDGES_SAY)


def is_language_model(judge: Judge) -> bool:
    """Its answers are slow or paid for, so it is asked sparingly."""
    return judge.name.startswith(LANGUAGE_MODEL)


def mark_of(model: str) -> str:
    """A matcher's name as a judge. One in a folder called `analyst` must not pass for the analyst."""
    return f"./{model}" if model in (ANALYST, EXAMPLE) else model
