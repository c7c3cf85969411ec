"""The comments as the models see them: distinct sentences, each embedded once and given a side."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any
from unicodedata import normalize

import numpy as np
import regex
from numpy.typing import NDArray

from kpa.coding.encoder import Encoder
from kpa.coding.heads import terms_of
from kpa.coding.sentiment import HEADED, SIDES, Sentiment
from kpa.coding.sides import NEGATIVE, NEUTRAL, NO_SIDE, POSITIVE, may_match
from kpa.text.sampling import stable_sample
from kpa.text.words import UNSPACED, count_words

_LEANINGS = {POSITIVE: 1, NEGATIVE: -1}

# A word or two with no full stop. Three may hold both sides ("Small but spotless"), as may a few Chinese characters.
_BARE = regex.compile(rf"(?V1)(?:[[\w'-]--[{UNSPACED}]]+(?: |$)){{1,2}}")
SAMPLE = 10_000  # sentences
RARE_WORDS = 1.5  # about what a logit gains in all, where a sentence has the words of a key point

Reading = tuple[str | None, tuple[float, float]]  # a sentence's side, and its doubts


@dataclass(frozen=True)
class Corpus:
    """Sorted by text, so that nothing made from it depends on the order of rows."""

    texts: list[str]
    places: list[list[int]]  # where each text stands among the sentences that the corpus was built from
    rows: list[set[int]]  # the comments that hold each text
    embeddings: NDArray[np.float32]
    sides: NDArray[np.intp]  # indexes into `side_names`, or `NO_SIDE` for a sentence that is on neither or on both
    side_names: tuple[str, ...]
    questions: list[str]  # what each text answers, or ""
    leanings: NDArray[np.intp]  # what ratings and headings say of each text's side, as `Sentiment.sides` takes it
    asked_for: NDArray[np.intp]  # 1 where its question is known to ask for the good, -1 for the bad, or else 0
    doubts: NDArray[np.float64]  # [texts, `SIDES`], as the `sentiment` gives them; it has no column without one
    sentiment: Sentiment | None = None  # for the sides of wordings, unless a column gave sides or there are none

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """For each term, the sentences that have it."""
        found = defaultdict(list)
        for place, (text, question) in enumerate(zip(self.texts, self.questions, strict=True)):
            for term in terms_of(text, question):
                found[term].append(place)
        return dict(found)

    @cached_property
    def sentences_by_row(self) -> Counter[int]:
        """How many each comment has."""
        return Counter(chain.from_iterable(self.rows))

    def rare_terms(self, text: str) -> dict[str, float]:
        """What a sentence's logit gains by each term of `text` that it has: the square of its inverse frequency."""
        terms = sorted(terms_of(text) & self.holders.keys())
        weights = np.log((len(self.texts) + 1) / (np.array([len(self.holders[term]) for term in terms]) + 0.5)) ** 2
        return dict(zip(terms, RARE_WORDS * weights / (np.linalg.norm(weights) or 1), strict=True))

    @cached_property
    def sample(self) -> "Corpus":
        """Key points are chosen and related on it, which keeps the work linear. They are counted on every sentence."""
        sampled = set(stable_sample(self.texts, SAMPLE))
        places = [place for place, text in enumerate(self.texts) if text in sampled]
        return self if len(places) == len(self.texts) else self.only(places)

    def only(self, places: Sequence[int]) -> "Corpus":
        lists: dict[str, Any] = {
            name: [getattr(self, name)[at] for at in places] for name in ("texts", "places", "rows", "questions")
        }
        arrays = {
            name: getattr(self, name)[places] for name in ("embeddings", "sides", "leanings", "asked_for", "doubts")
        }
        return replace(self, **lists, **arrays)

    def on_side(self, name: str | None) -> NDArray[np.bool_]:
        """The sentences that a key point of that side may match.

        A bare subject is neither praise nor complaint against its rating, nor as a title unless its rating agrees.
        """
        side = self.side_index(name)
        own = may_match(np.array([side]), self.sides)[0]
        if not self.reads(name):
            return own
        agreement = self.leanings * _LEANINGS[self.side_names[side]]
        return own & ~(self._are_bare & np.where(self._go_on, agreement <= 0, agreement < 0))

    def reads(self, side: str | None) -> bool:
        """Whether that side is praise or complaint, and the sentences were read for those."""
        return self.sentiment is not None and side in self.side_names

    def doubt(self, side: str | None) -> NDArray[np.float64]:
        """The chance that each sentence has nothing of a side that it was read for. A bare subject leaves that open."""
        return np.where(self._are_bare | self._are_terse, 0.5, self.doubts[:, self.side_index(side)])

    @cached_property
    def _are_terse(self) -> NDArray[np.bool_]:
        """A word or two with no side that are a whole answer, in any script and with or without a full stop."""
        return (self.sides == NO_SIDE) & ~self._go_on & [count_words(text.rstrip(".。")) <= 2 for text in self.texts]

    @cached_property
    def _are_bare(self) -> NDArray[np.bool_]:
        return (self.sides == NO_SIDE) & [bool(_BARE.fullmatch(text)) for text in self.texts]

    @cached_property
    def _go_on(self) -> NDArray[np.bool_]:
        """Whether most comments that hold a text have other sentences too."""
        sentences = self.sentences_by_row
        return np.array([2 * sum(sentences[row] > 1 for row in rows) > len(rows) for rows in self.rows])

    def side_index(self, name: str | None) -> int:
        return self.side_names.index(name) if name in self.side_names else NO_SIDE

    def side_name(self, index: int) -> str | None:
        return None if index == NO_SIDE else self.side_names[index]

    def sentence_sides(self) -> tuple[str | None, ...]:
        """In the order of the sentences that the corpus was built from, or none if it has no sides."""
        return tuple(map(self.side_name, self.sides[self._text_of_sentence])) if self.side_names else ()

    def sentence_doubts(self) -> tuple[tuple[float, float], ...]:
        """In that order too, or none if they were not read for praise and complaint."""
        return tuple(map(tuple, self.doubts[self._text_of_sentence].tolist())) if self.sentiment else ()

    @cached_property
    def _text_of_sentence(self) -> list[int]:
        return [text for _, text in sorted((at, text) for text, own in enumerate(self.places) for at in own)]

    def sides_of(self, texts: Sequence[str], sources: Sequence[int]) -> NDArray[np.intp]:
        """The sides of other texts, each a part of the sentence that `sources` gives. A stance holds for every part."""
        places = list(sources)
        return self.sentiment.sides(texts, self.evidence[places]) if self.sentiment else self.sides[places]

    @property
    def evidence(self) -> NDArray[np.intp]:
        """The `leanings`, where a question counts as a heading if there is none."""
        with_question = (self.leanings + HEADED * self.asked_for).clip(-HEADED, HEADED)
        return np.where(abs(self.leanings) == HEADED, self.leanings, with_question)

    def liked(self) -> set[str]:
        return set(compress(self.texts, (self.asked_for > 0) | (self.leanings == HEADED)))

    def comment_counts(self) -> NDArray[np.intp]:
        return np.array([len(rows) for rows in self.rows])


def plain_text(text: str) -> str:
    """The form in which two texts are compared."""
    return " ".join(normalize("NFC", text).split())


def build_corpus(
    sentences: Sequence[tuple[int, str]],
    encoder: Encoder,
    row_sides: Sequence[str | None] | None,
    row_questions: Sequence[str] | None = None,
    headings: Sequence[int] | None = None,
    other_sides: Collection[str] = (),
) -> Corpus:
    """Each sentence comes with its row, and is on the side that a column gives that row. A gap there is neutral.

    `headings` has 1 for each sentence under "Pros:", -1 for one under "Cons:", and otherwise 0.
    `other_sides` exist even if no sentence is on them.
    """
    found = defaultdict(list)
    for place, (row, text) in enumerate(sentences):
        side, question = row_sides and row_sides[row], row_questions and row_questions[row]
        found[plain_text(text), side or "", question or "", headings[place] if headings else 0].append(place)
    keys = sorted(found)
    texts, given, questions, headed = map(list, zip(*keys, strict=True))
    places = [found[key] for key in keys]
    embeddings = encoder.embed(texts, "Encoding sentences")
    names = tuple(sorted({side or NEUTRAL for side in given}.union(other_sides))) if any(given) or other_sides else ()
    sides = np.array([names.index(side or NEUTRAL) if names else NO_SIDE for side in given])
    rows = [{sentences[place][0] for place in own} for own in places]
    leanings = np.array(
        [HEADED * heading or _LEANINGS.get(side, 0) for side, heading in zip(given, headed, strict=True)]
    )
    asked_for, doubts = np.zeros_like(leanings), np.empty((len(texts), 0))
    return Corpus(texts, places, rows, embeddings, sides, names, questions, leanings, asked_for, doubts)


def with_questions_read(corpus: Corpus, sentiment: Sentiment) -> Corpus:
    if not any(corpus.questions):
        return corpus
    return replace(corpus, asked_for=sentiment.asked_for(corpus.texts, corpus.questions, corpus.comment_counts()))


def with_sentiment(corpus: Corpus, sentiment: Sentiment, known: Mapping[int, Reading]) -> Corpus:
    """With each sentence on the side that it reads as. The sides that ratings gave are only evidence for that.

    `known` has those that need no reading, by places among the sentences that the corpus was built from.
    """
    corpus = replace(corpus, side_names=SIDES, sentiment=sentiment)
    readings = [known.get(own[0], (None, (0.0, 0.0))) for own in corpus.places]
    sides, doubts = np.array([corpus.side_index(side) for side, _ in readings]), np.array([own for _, own in readings])
    new = [at for at, own in enumerate(corpus.places) if own[0] not in known]
    sides[new], doubts[new] = sentiment.read([corpus.texts[at] for at in new], corpus.evidence[new])
    return replace(corpus, sides=sides, doubts=doubts)
