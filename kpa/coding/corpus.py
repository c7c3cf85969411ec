"""The comments as the models see them: distinct sentences, each embedded once and given a side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kpa.coding.encoder import Encoder
from kpa.coding.heads import terms_of
from kpa.coding.sides import NEGATIVE, NEUTRAL, NO_SIDE, POSITIVE, has_both_sides, may_match, sentiment_probe


@dataclass(frozen=True)
class Corpus:
    """Sorted by text, so that nothing made from it depends on the order of rows."""

    texts: list[str]
    places: list[list[int]]  # where each text stands among the sentences that the corpus was built from
    rows: list[set[int]]  # the comments that hold each text
    embeddings: NDArray[np.float32]
    sides: NDArray[np.intp]  # indexes into `side_names`
    side_names: tuple[str, ...]
    has_sentiment_sides: bool
    questions: list[str]  # what each text answers, or ""

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """For each term, the sentences that have it."""
        found = defaultdict(list)
        for place, (text, question) in enumerate(zip(self.texts, self.questions, strict=True)):
            for term in terms_of(text, question):
                found[term].append(place)
        return dict(found)

    def on_side(self, name: str | None) -> NDArray[np.bool_]:
        """The sentences that a key point of that side may match."""
        return may_match(np.array([self.side_index(name)]), self.sides)[0]

    def side_index(self, name: str | None) -> int:
        return self.side_names.index(name) if name in self.side_names else NO_SIDE

    def side_of(self, sentence: int) -> str | None:
        return self.side_names[self.sides[sentence]] if self.side_names else None

    def comment_counts(self) -> NDArray[np.intp]:
        return np.array([len(rows) for rows in self.rows])


def plain_text(text: str) -> str:
    """The form in which two texts are compared."""
    return " ".join(normalize("NFC", text).split())


def build_corpus(
    sentences: Sequence[tuple[int, str]],
    encoder: Encoder,
    row_sides: Sequence[str | None] | None,
    by_sentiment: str,
    row_questions: Sequence[str] | None = None,
) -> Corpus:
    """Each sentence comes with its row.

    `row_sides` come from a column. `by_sentiment` is auto, always or never, for whatever they leave open.
    """
    found = defaultdict(list)
    for place, (row, text) in enumerate(sentences):
        side, question = row_sides and row_sides[row], row_questions and row_questions[row]
        found[plain_text(text), side or "", question or ""].append(place)
    keys = sorted(found)
    texts, given, questions = map(list, zip(*keys, strict=True))
    places = [found[key] for key in keys]
    embeddings = encoder.embed(texts, "Encoding sentences")
    guessed = _sentiment_sides(given, embeddings, encoder, by_sentiment)
    sides = guessed or given
    names = tuple(sorted({side or NEUTRAL for side in sides})) if any(sides) else ()
    indexes = np.array([names.index(side or NEUTRAL) if names else NO_SIDE for side in sides])
    rows = [{sentences[place][0] for place in own} for own in places]
    return Corpus(texts, places, rows, embeddings, indexes, names, guessed is not None, questions)


def _sentiment_sides(given: list[str], embeddings: NDArray, encoder: Encoder, when: str) -> list[str] | None:
    """The `given` sides with their gaps filled by sentiment, or None where sentiment has no say."""
    if when == "never" or all(given) or not set(given) <= {"", POSITIVE, NEGATIVE}:
        return None
    values = encoder.probe(sentiment_probe)(embeddings)
    if when == "auto" and not any(given) and not has_both_sides(values):
        return None
    return [side or (POSITIVE if value > 0 else NEGATIVE) for side, value in zip(given, values, strict=True)]
