"""The largest groups among the unmatched comments, to offer as new key points."""

from dataclasses import dataclass, replace

import numpy as np

from kpa.frame.editing import CodeFrame
from kpa.pipeline.extracting import Extraction, min_count_of
from kpa.review.tally import Tally

OFFERS = 6


@dataclass(frozen=True)
class Offer:
    text: str
    side: str | None
    comments: int  # of the unmatched, by the matcher alone


def offers(tally: Tally, frame: CodeFrame) -> list[Offer]:
    unmatched = set(tally.order.rows[~tally.count(frame).own.any(axis=0)].tolist())
    whole, fitter = tally.corpus, tally.counting.fitter
    kept = [at for at, rows in enumerate(whole.rows) if not rows.isdisjoint(unmatched)]
    if not kept:
        return []
    corpus = replace(whole.only(kept), rows=[whole.rows[at] & unmatched for at in kept])
    settings = replace(tally.saved.settings, max_key_points=OFFERS)
    taken, found = {point.text for point in frame.key_points}, []
    extraction = Extraction(corpus, tally.counting, settings, min_count_of(len(unmatched)))
    for point in extraction.key_points():
        is_close = corpus.embeddings @ fitter.encoder.embed([point.text])[0] >= fitter.scale.least
        rows = {row for at in np.flatnonzero(is_close & corpus.on_side(point.side)) for row in corpus.rows[at]}
        if point.text not in taken and len(rows) > 1:
            found.append(Offer(point.text, point.side, len(rows)))
    return sorted(found, key=lambda offer: -offer.comments)[:OFFERS]
