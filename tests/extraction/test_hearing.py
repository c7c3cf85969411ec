import numpy as np

from kpa.coding.corpus import build_corpus
from kpa.extraction import hearing
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models

CLOSING = ["The company is being wound up", "We have ceased trading", "I sold the business in May"]
OTHERS = ["The business needs better reports", "Too expensive", "The bank feed drops out"]


def heard(wordings):
    """For two candidates, to each of which the matcher finds the sentences ever less close."""
    models = Models(Settings(), None, progress=False, shared=False)
    corpus = build_corpus(list(enumerate(CLOSING + OTHERS)), models.encoder, None)
    closeness = np.tile([-0.1 * (1 + min(rows)) for rows in corpus.rows], (2, 1))
    scores = hearing.heard(wordings, closeness, corpus, models.verifier(english=True))
    return [{corpus.texts[at] for at in np.flatnonzero(row >= 0)} for row in scores]


def test_a_candidate_matches_what_the_judge_grants_it_though_the_matcher_does_not():
    assert heard({1: "The business has closed"}) == [set(), set(CLOSING)]


def test_only_the_nearest_sentences_are_read(monkeypatch):
    monkeypatch.setattr(hearing, "NEAREST", 2)
    assert heard({0: "The business has closed"}) == [set(CLOSING[:2]), set()]
