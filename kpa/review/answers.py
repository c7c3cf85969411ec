"""From what the analyst says about a row to the steps that record it."""

from bisect import bisect_left
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from kpa.errors import KpaError
from kpa.estimates.audits import TRIAL_AUDIT
from kpa.frame.decisions import Scores, comment_key
from kpa.frame.editing import Entry
from kpa.frame.result import Result
from kpa.frame.steps import Audit, Decide, Forecast, Step
from kpa.pipeline.comments import column_of_questions
from kpa.review.desk import Desk
from kpa.text.markup import clean_text

LEAST_CHANCE = 0.05  # a forecast leaves out lesser ones


def decision(desk: Desk, code: str, row: int, matches: bool) -> Decide:
    saved, key = desk.saved, checked_key(desk.saved, row)
    start, end = (bisect_left(saved.sentences, at, key=lambda span: span.row) for at in (row, row + 1))
    texts = (saved.texts[row][span.start : span.end] for span in saved.sentences[start:end])
    sentences = tuple(comment_key(clean_text(text)) for text in texts)
    question = saved.settings.question or ""
    if column := column_of_questions(saved.columns, saved.settings):
        question = comment_key(clean_text(saved.columns[column][row]))
    return Decide(code, key, matches, sentences, question)


def audit(desk: Desk, row: int, codes: Iterable[str]) -> list[Step]:
    """The answer, after the forecasts that it tests if those are not yet fixed."""
    key, given = checked_key(desk.saved, row), {desk.entry(code).point.code for code in codes}
    decisions, scores = desk.frame.decisions, {}
    for entry in desk.frame.entries:
        code = entry.point.code
        old = decisions.forecasts.get(code)
        is_trial = any(code not in decisions.final.get(key, {}) for key in desk.order.keys[:TRIAL_AUDIT])
        if (old is None or is_trial) and (new := _forecast(desk, entry)) != old:
            scores[code] = new
    answer = Audit(key, {point.code: point.code in given for point in desk.frame.key_points})
    return [Forecast(desk.order.population, scores), answer] if scores else [answer]


def checked_key(summary: Result, row: int) -> str:
    if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= row < len(summary.texts):
        raise KpaError(f"There is no row {row!r}. The rows are numbered from 0 to {len(summary.texts) - 1}.")
    if reason := next((skip.reason for skip in summary.skipped if skip.row == row), None):
        raise KpaError(f"Row {row} was skipped ({reason}), so it is no comment. Choose another.")
    return comment_key(summary.texts[row])


def _forecast(desk: Desk, entry: Entry) -> Scores:
    chances = desk.scored(entry).chances.round(2)
    known = {
        place: said[entry.point.code]
        for key, said in desk.frame.decisions.learned.items()
        if entry.point.code in said
        for place in desk.order.places.get(key, ())
    }
    chances[list(known)] = list(known.values())
    places = np.flatnonzero(chances >= LEAST_CHANCE)
    return Scores(tuple(places.tolist()), tuple(chances[places].tolist()), tuple(sorted(known)))
