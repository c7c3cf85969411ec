"""Praise and complaint, as a quick head of sides and a slower network read them."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from kpa.coding.embeddings import Embeddings
from kpa.coding.reader import Reader
from kpa.coding.sides import NEGATIVE, NO_SIDE, POSITIVE
from kpa.matching.names import MULTILINGUAL
from kpa.runtime.classifiers import load_classifier
from kpa.runtime.folders import shipped_folder
from kpa.text.casing import unshouted
from kpa.text.language import ENGLISH, is_foreign
from kpa.text.sampling import stable_sample

HEAD, QUESTIONS = "sides", "questions"
CLASSES = BOTH, COMPLAINT, NEITHER, PRAISE = "both", "complaint", "neither", "praise"  # in the head's order
SIDES = (NEGATIVE, POSITIVE)

# From these probabilities up, a text takes no side. Few are both, so the head seldom gives that more than even odds.
LEAST_NEITHER, LEAST_BOTH = 0.5, 0.25
MOST_ASKED = 5000  # the texts that the head is least sure of, so that the network's time has a bound
NETWORKS_SAY = 0.7  # against the head's
RATING_EVIDENCE = 2.0  # a rating multiplies the chance of its own side by this, and divides that of the other
HEADED = 2  # the leaning under a heading such as "Pros:", which is two ratings' worth
LEANINGS = {"good": 1, "bad": -1}  # of a question that asks only for that
SURE_QUESTION, MOST_AGAINST = 0.7, 0.25  # the chance that it does, and the share of its answers that may say otherwise
CLEAR_SENTIMENT = 0.5  # on the scale of `Sentiment.values`
CLEAR_IN_ANY_LANGUAGE = 0.3  # without words that it knows, the head is less sure: this finds as much praise
# A file has both sides when either pair of shares of its sentences are clearly praise and clearly complaint. Surveys
# and debates draw a little praise too, and are better left whole. In good reviews even a few complaints must be kept
# apart. In bad ones the complaints are told at length, so praise has fewer of the sentences.
BOTH_SIDES = (0.2, 0.04), (0.125, 0.25)
SAMPLE = 500  # sentences, to decide that on
DOUBT_DECIMALS = 2  # as a summary stores them

_WORD = re.compile(r"\w+?(?=n't)|n't|\w+|[?!\u2600-\u27bf\U0001f300-\U0001faff]")  # an emoji is a word too


def word_features(text: str) -> dict[str, float]:
    """The words and the pairs of neighbours, the first word paired with the start, as a vector of length 1."""
    words = _WORD.findall(text.lower().replace("’", "'"))
    names = dict.fromkeys([*words, *map(" ".join, pairwise(["", *words]))])
    return dict.fromkeys(names, max(len(names), 1) ** -0.5)


class SidesNetwork:
    """It is loaded when it is first asked, and reads no text twice. The `english` one is the quicker."""

    def __init__(self, precision: str, *, english: bool, progress: bool, shared: bool) -> None:
        self._english = english
        folder = shipped_folder("model_cards") / ("sides" if english else "sides-multilingual")
        self._engine = cache(partial(load_classifier, folder, CLASSES, precision, shared=shared))
        self._label, self.known = "Reading sides" if progress else None, Embeddings.empty(HEAD)

    def reads(self, text: str) -> bool:
        return not (self._english and is_foreign(text))

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        calm = list(map(unshouted, texts))
        self.known = self.known.including(calm, lambda new: self._engine().run(new, self._label))
        return self.known.of(calm)


@dataclass(frozen=True)
class Sentiment:
    """A request is a complaint, so "Improve the buses" is no praise."""

    reader: Reader
    network: SidesNetwork | None = None

    def reads(self, language: str) -> bool:
        return language == ENGLISH or self.reader.model == MULTILINGUAL

    def chances(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """An array [texts, `CLASSES`]."""
        chances = self.reader.probabilities(HEAD, texts, map(word_features, texts), "Reading sides")
        if self.network is None:
            return chances
        unsure = np.argsort(chances.max(axis=1), kind="stable").tolist()
        if asked := list(islice((at for at in unsure if self.network.reads(texts[at])), MOST_ASKED)):
            logits = self.network.logits([texts[at] for at in asked])
            chances[asked] = softmax(NETWORKS_SAY * logits + (1 - NETWORKS_SAY) * np.log(chances[asked]), axis=1)
        return chances

    def values(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """From -1 for a plain complaint to 1 for plain praise."""
        _, complaint, _, praise = self.chances(texts).T
        return praise - complaint

    def sides(self, texts: Sequence[str], leanings: ArrayLike = 0) -> NDArray[np.intp]:
        return self.read(texts, leanings)[0]

    def read(self, texts: Sequence[str], leanings: ArrayLike = 0) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Indexes into `SIDES`, or `NO_SIDE`; and [texts, `SIDES`], the chance that a text has nothing of that side.

        A text's leaning is 1 if its rating is good, -1 if bad, or else 0. A heading or a question makes it `HEADED`
        times that, and gives its side to what has none, such as "The food".
        """
        both, complaint, neither, praise = self.chances(texts).T
        evidence = RATING_EVIDENCE ** np.asarray(leanings)
        praise, complaint = praise * evidence, complaint / evidence
        total = both + complaint + neither + praise
        has_none = (neither >= LEAST_NEITHER * total) | (both >= LEAST_BOTH * total)
        is_praise = np.where(has_none, evidence > 1, praise > complaint)
        sides = np.where(is_praise, SIDES.index(POSITIVE), SIDES.index(NEGATIVE))
        lacks_complaint = praise + neither * np.greater(leanings, -HEADED)
        lacks_praise = complaint + neither * np.less(leanings, HEADED)
        doubts = (np.array([lacks_complaint, lacks_praise]) / total).T.round(DOUBT_DECIMALS)
        return np.where(has_none & (np.abs(leanings) < HEADED), NO_SIDE, sides), doubts

    def clearness(self, texts: Sequence[str], *, plainly: bool) -> NDArray[np.float64]:
        """How clearly each text takes its side, from 0 to 1.

        With `plainly` only the head scores that, since the network is as sure of an anecdote as of a verdict.
        """
        sides, values = self.sides(texts), (Sentiment(self.reader) if plainly else self).values(texts)
        return np.where(sides == SIDES.index(POSITIVE), values, -values).clip(min=0) * (sides != NO_SIDE)

    def finds_both_sides(self, texts: Sequence[str], liked: Container[str] = ()) -> bool:
        """What is known to be `liked` is no complaint, however it reads: "Less waste"."""
        values = self.values(sample := stable_sample(texts, SAMPLE))
        clear = CLEAR_IN_ANY_LANGUAGE if self.reader.model == MULTILINGUAL else CLEAR_SENTIMENT
        are_complaints = (values < -clear) & [text not in liked for text in sample]
        praise, complaint = np.mean(values > clear), are_complaints.mean()
        return any(praise >= least_praise and complaint >= least for least_praise, least in BOTH_SIDES)

    def asked_for(self, texts: Sequence[str], questions: Sequence[str], counts: ArrayLike) -> NDArray[np.intp]:
        """For each text, 1 if its question asks only for the good, -1 if only for the bad, or else 0.

        A question is not believed if many of its answers clearly go the other way. Each was given `counts` times.
        """
        asked, places = np.unique(np.array(questions, dtype=object), return_inverse=True)
        chances = self.reader.probabilities(QUESTIONS, asked.tolist(), map(word_features, asked))
        signs = [LEANINGS.get(name, 0) for name in self.reader.head(QUESTIONS).classes]
        leanings = ((chances >= SURE_QUESTION) @ signs * (asked != ""))[places]
        if not leanings.any():
            return leanings
        is_against = leanings * self.values(texts) < -CLEAR_SENTIMENT
        against = np.bincount(places, is_against * np.asarray(counts)) / np.bincount(places, counts)
        return np.where(against[places] < MOST_AGAINST, leanings, 0)
