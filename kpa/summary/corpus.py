"""The comments as the matcher sees them: distinct sentences, each embedded once and given a side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kpa.summary.extraction import NO_SIDE, Points
from kpa.summary.records import Span
from kpa.summary.scoring import Scoring
from kpa.summary.sides import NEGATIVE, NEUTRAL, POSITIVE, has_both_sides


@dataclass(frozen=True)
class Corpus:
    """Sorted by text, so that nothing made from it depends on the order of rows.

    `spans[i]` are the places where `texts[i]` was said; `points.sides` index `side_names`.
    """

    texts: list[str]
    spans: list[list[Span]]
    points: Points
    side_names: tuple[str, ...]
    has_sentiment_sides: bool

    def side_index(self, name: str | None) -> int:
        return self.side_names.index(name) if name in self.side_names else NO_SIDE

    def side_of(self, sentence: int) -> str | None:
        return self.side_names[self.points.sides[sentence]] if self.side_names else None

    def comment_counts(self) -> NDArray[np.intp]:
        return np.array([len({span.row for span in spans}) for spans in self.spans])


def build_corpus(
    comments: Sequence[str],
    sentences: Sequence[Span],
    scoring: Scoring,
    row_sides: Sequence[str | None] | None,
    by_sentiment: str,
) -> Corpus:
    """`row_sides` come from a column. `by_sentiment` is auto, always or never, for whatever they leave open."""
    spans = defaultdict(list)
    for span in sentences:
        text = " ".join(normalize("NFC", comments[span.row][span.start : span.end]).split())
        spans[text, (row_sides[span.row] if row_sides else None) or ""].append(span)
    keys = sorted(spans)
    texts = [text for text, _ in keys]
    embeddings = scoring.embed(texts, "Encoding sentences")
    sides = [side for _, side in keys]
    guessed = by_sentiment != "never" and not all(sides) and set(sides) <= {"", POSITIVE, NEGATIVE}
    if guessed:
        values = scoring.sentiment(embeddings)
        guessed = by_sentiment == "always" or any(sides) or has_both_sides(values)
    if guessed:
        sides = [side or (POSITIVE if value > 0 else NEGATIVE) for side, value in zip(sides, values, strict=True)]
    names = tuple(sorted({side or NEUTRAL for side in sides})) if any(sides) else ()
    indexes = np.array([names.index(side or NEUTRAL) if names else NO_SIDE for side in sides])
    return Corpus(texts, [spans[key] for key in keys], Points(embeddings, indexes), names, guessed)
