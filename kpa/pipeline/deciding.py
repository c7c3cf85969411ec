"""The stage that lets the analyst's decisions overrule the scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.fitting import Floats
from kpa.estimates.audit_order import AuditOrder
from kpa.frame.decisions import Decisions, Marks, Scores
from kpa.frame.records import KeyPoint, Match, Span, Wave
from kpa.frame.result import AnyResult, Result, audited_rows, counted
from kpa.frame.tree import subtree_codes

DECIDED = 1.0  # the score of a yes, which no threshold lies above
_OTHER_COMMENTS = "The audit was of other comments, so these counts have no error bars. Audit them in kpa review."


class Sentences:
    """Leads from the scores of a corpus's distinct sentences to those of comments."""

    def __init__(self, spans: Sequence[Span], places: Sequence[Sequence[int]]) -> None:
        self.spans, self._texts = spans, np.zeros(len(spans), np.intp)
        self._texts[np.concatenate(places)] = np.repeat(np.arange(len(places)), list(map(len, places)))
        self._rows = np.array([span.row for span in spans])

    def of_row(self, row: int) -> NDArray[np.intp]:
        """Indexes into the corpus."""
        return self._texts[slice(*np.searchsorted(self._rows, [row, row + 1]))]

    def best(self, scores: Floats, row: int) -> Span:
        return self.spans[int(np.searchsorted(self._rows, row) + scores[self.of_row(row)].argmax())]

    def by_row(self, scores: Floats) -> Floats:
        """Each comment's best score."""
        best = np.zeros(self._rows[-1] + 1)
        np.maximum.at(best, self._rows, scores[self._texts])
        return best


def rulings(marks: Marks, key_points: Sequence[KeyPoint], order: AuditOrder) -> list[dict[int, bool]]:
    """For each key point, the places that are decided. A no holds under it too, wherever nothing else was said."""
    said: dict[str, dict[int, bool]] = defaultdict(dict)
    for key, own in marks.items():
        for place in order.places.get(key, ()):
            for code, value in own.items():
                said[code][place] = value
    refused: dict[str, dict[int, bool]] = defaultdict(dict)
    for code, *below in subtree_codes(key_points):
        for other in below:
            refused[other] |= {place: False for place, value in said[code].items() if not value}
    return [refused[point.code] | said[point.code] for point in key_points]


def overruled(summary: AnyResult, decisions: Decisions, scores: Sequence[Floats], sentences: Sentences) -> AnyResult:
    """The summary, whose pairs are the model's, counted with the decisions. `scores` has a row for each key point."""
    if not decisions.final:
        return replace(summary, decisions=decisions)
    order = AuditOrder.of(summary)
    ruled, audited = _ruled(summary, decisions.final, order, scores, sentences), audited_rows(summary.texts, decisions)
    unaudited = _ruled(summary, decisions.learned, order, scores, sentences).matches if audited else ()
    before_audit = tuple(pair for pair in unaudited if pair.row in audited)
    summary = replace(ruled, before_audit=before_audit, earlier_wave=_still_alike(summary, decisions.learned, order))
    if decisions.forecasts:
        summary = replace(summary, notes=tuple(note for note in summary.notes if note != _OTHER_COMMENTS))
        if decisions.population != order.population:
            decisions = replace(decisions, forecasts={}, population="")
            summary = replace(summary, notes=(*summary.notes, _OTHER_COMMENTS))
    tested = {
        point.code: audited_scores(sentences.by_row(own)[order.rows], point.code, decisions, order)
        for point, own in zip(summary.key_points, scores, strict=True)
        if point.code in decisions.forecasts
    }
    return counted(replace(summary, decisions=replace(decisions, tested=tested)))


def _still_alike(summary: Result, learned: Marks, order: AuditOrder) -> Wave | None:
    """The earlier wave, less the key points that lose a match to a no above them which only this wave has had."""
    if (wave := summary.earlier_wave) is None:
        return None
    points = summary.key_points
    new = {key: {code: yes for code, yes in own.items() if code not in wave.rows} for key, own in learned.items()}
    refused = [{order.rows[at] for at, yes in own.items() if not yes} for own in rulings(new, points, order)]
    struck = {points[pair.key_point_id].code for pair in summary.matches if pair.row in refused[pair.key_point_id]}
    rows = {code: own for code, own in wave.rows.items() if code not in struck}
    return replace(wave, rows=rows) if rows else None


def _ruled(
    summary: AnyResult, marks: Marks, order: AuditOrder, scores: Sequence[Floats], sentences: Sentences
) -> AnyResult:
    """With the pairs that the `marks` leave and add. All are among its matches until it is counted."""
    decided = {
        (id_, int(order.rows[place])): value
        for id_, own in enumerate(rulings(marks, summary.key_points, order))
        for place, value in own.items()
    }
    spans = ((id_, sentences.best(scores[id_], row)) for (id_, row), value in decided.items() if value)
    granted = [Match(id_, span.row, span.start, span.end, DECIDED) for id_, span in spans]
    replaced = {(match.key_point_id, match.row, match.start) for match in granted}
    kept = [  # a yes leaves the comment's other sentences, which may be on another side
        pair
        for pair in summary.matches + summary.near_misses
        if decided.get((pair.key_point_id, pair.row), True)
        and (pair.key_point_id, pair.row, pair.start) not in replaced
    ]
    rows = {match.row for match in granted}
    nearest = [
        pair for pair in summary.nearest if pair.row not in rows and (pair.key_point_id, pair.row) not in decided
    ]
    return replace(summary, matches=(*kept, *granted), near_misses=(), nearest=tuple(nearest))


def audited_scores(chances: Floats, code: str, decisions: Decisions, order: AuditOrder) -> Scores:
    sample = chances[: len(order.answers(decisions.final, [code]))]
    return Scores(tuple(range(len(sample))), tuple(sample.tolist()))
