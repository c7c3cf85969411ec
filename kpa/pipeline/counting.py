"""The stage that scores every sentence against every key point."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import Encoder
from kpa.coding.sides import may_match
from kpa.frame.records import KeyPoint, Match, Span

SENTENCES_AT_A_TIME = 20_000


def match(corpus: Corpus, key_points: Sequence[KeyPoint], encoder: Encoder, lowest: float) -> sparse.csr_array:
    """The scores [key points, sentences] from `lowest` up. A key point matches only its own side."""
    texts = [point.text for point in key_points]
    embeddings, sides = encoder.embed(texts), np.array([corpus.side_index(point.side) for point in key_points])
    parts = []
    for start in range(0, len(corpus.texts), SENTENCES_AT_A_TIME):
        part = slice(start, start + SENTENCES_AT_A_TIME)
        if encoder.matcher is encoder.bi_encoder:
            cosines = embeddings.astype(np.float64) @ corpus.embeddings[part].T
            scores = encoder.bi_encoder.score_cosines(cosines, encoder.topic)
        else:
            scores = encoder.matcher.score(corpus.texts[part], texts, encoder.topic).T
        scores = scores.round(6)
        parts.append(sparse.csr_array(np.where(may_match(sides, corpus.sides[part]) & (scores >= lowest), scores, 0)))
    return sparse.hstack(parts, format="csr")


def matches_of(scores: sparse.csr_array, corpus: Corpus, sentences: Sequence[Span]) -> tuple[Match, ...]:
    pairs = scores.tocoo()
    return tuple(
        Match(key_point, span.row, span.start, span.end, score)
        for key_point, text, score in zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
        for span in map(sentences.__getitem__, corpus.places[text])
    )
