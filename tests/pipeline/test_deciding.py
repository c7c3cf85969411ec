from dataclasses import replace

import numpy as np

from kpa.frame.decisions import Decisions
from kpa.frame.records import KeyPoint, Match, Span
from kpa.pipeline.deciding import Sentences, overruled
from tests.handmade import summary_of


def test_a_yes_keeps_every_sentence_that_matched_and_a_no_keeps_none():
    text, spans = "Staff were lovely. Bar staff were rude.", (Span(0, 0, 18), Span(0, 19, 39))
    matches = Match(0, 0, 0, 18, 0.9), Match(0, 0, 19, 39, 0.8)
    summary = summary_of([{text: {0: 0.9}}], [KeyPoint(0, "Staff", code="K1")])
    summary, sentences = replace(summary, sentences=spans, matches=matches), Sentences(spans, [[0], [1]])

    def scores_after(answer):
        found = overruled(summary, Decisions(audited={text: {"K1": answer}}), [np.array([0.9, 0.8])], sentences)
        return {match.start: match.score for match in found.matches}

    assert (scores_after(True), scores_after(False)) == ({0: 1, 19: 0.8}, {})
