"""What a notable share of people give as their whole answer, word for word, and whether a summary has it."""

from collections.abc import Sequence
from typing import NamedTuple

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.pipeline.evidence import Evidence
from kpa.text.words import stems_of


class CommonAnswer(NamedTuple):
    point: KeyPoint
    sentence: int  # its place in the corpus
    comments: int

    def is_held(self, points: Sequence[KeyPoint], evidence: Evidence, scorer: NliScorer | None) -> bool:
        """No wording stands twice. A theme of other words does not speak for a claim: "Quality" for "Very good".

        Nor does it for a subject that is only like it, as one brand is like another. They must have the
        same stems, or one must entail the other.
        """
        own, holders = self.point, [point for point in points if self.sentence in evidence.sentences[point.id]]
        if any(point.text == own.text for point in points):
            return True
        if own.kind != THEME:
            return any(point.kind == POINT for point in holders)
        if any(stems_of(point.text) == stems_of(own.text) for point in holders):
            return True
        pairs = [pair for point in holders for pair in ((own.text, point.text), (point.text, own.text))]
        return bool(pairs) and (scorer is None or scorer.log_odds(pairs)[:, 0].max() > 0)
