"""What the page shows, as plain data. The tree is drawn by the report's own template."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from jinja2 import ChoiceLoader, PackageLoader

from kpa.estimates.audits import estimates, evidence_of
from kpa.estimates.shares import Population
from kpa.frame import journal
from kpa.frame.editing import Entry
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result
from kpa.frame.tree import in_tree_order, roots_by_side, subtrees
from kpa.report.filling import JINJA
from kpa.report.page import title_of
from kpa.report.remarks import audit_in_words
from kpa.review import answers
from kpa.review.desk import Desk
from kpa.review.offers import offers

CHECKPOINTS = 20  # on the chart of an audit

_JINJA = JINJA.overlay(loader=ChoiceLoader([PackageLoader("kpa.review"), PackageLoader("kpa.report")]))

View = dict[str, Any]


def page(desk: Desk) -> str:
    return _JINJA.get_template("review.html").render(title=title_of(desk.saved) or desk.folder.resolve().name)


def texts(desk: Desk) -> View:
    return {"texts": desk.saved.texts}


def counts(desk: Desk, code: str = "") -> View:
    """The tree, and how the interval of `code`, or else of the largest key point, has narrowed."""
    count, base = desk.tally.count(desk.frame), Population.of(desk.saved)
    summary, weights = count.draft, base.weights[desk.order.rows] / base.weights.sum()
    shares, unmatched = (count.subtree @ weights).tolist(), ~count.own.any(axis=0)
    audited, points = estimates(summary, desk.order), in_tree_order(summary.key_points)
    tree = _JINJA.get_template("counts.html")
    return {
        "tree": tree.render(
            summary=summary,
            base=base,
            sides=roots_by_side(summary.key_points),
            by_side=desk.tally.side_counts(desk.frame, count),
            shares=shares,
            longest_bar=max(shares) or 1,
            changes={},
            estimates=audited,
            audit=audit_in_words(audited.values(), len(points)),
            unmatched=(int(unmatched.sum()), float(unmatched @ weights)),
        ),
        "points": [_point(point, summary) for point in points],
        "sides": desk.tally.corpus.side_names,
        "unsaved": len(journal.standing(desk.actions)),
        "narrowing": _narrowing(desk, summary, next((point for point in points if point.code == code), points[0])),
    }


def comments(desk: Desk, code: str = "", unmatched: bool = False) -> View:
    """Each row of a key point, or of all or the unmatched comments, with its codes and its closest sentence."""
    count, entries = desk.tally.count(desk.frame), desk.frame.entries
    places = np.flatnonzero(~count.own.any(axis=0)) if unmatched else np.arange(len(desk.order.rows))
    places = places[np.argsort(desk.order.rows[places])]
    spans: Mapping[int, list[tuple[int, int]]] = {}
    if code:
        id_ = desk.entry(code).point.id
        scored = [desk.scored(entries[below]) for below in subtrees(desk.frame.key_points)[id_]]
        chances, scores = (np.max([getattr(s, name) for s in scored], axis=0) for name in ("chances", "sentences"))
        places = places[count.subtree[id_, places]]
        places = places[np.argsort(-chances[places], kind="stable")]
        spans = {row: _closest(desk, scores, row) for row in desk.order.rows[places].tolist()}
    rows = desk.order.rows[places].tolist()
    codes: dict[int, list[str]] = {row: [] for row in rows}
    for id_, at in zip(*np.nonzero(count.own[:, places]), strict=True):
        codes[rows[at]].append(entries[id_].point.code)
    return {"rows": [{"row": row, "codes": codes[row], "matched": spans.get(row, [])} for row in rows]}


def codes_of(desk: Desk, row: int) -> View:
    answers.checked_key(desk.saved, row)
    own = desk.tally.count(desk.frame).own[:, desk.order.rows.tolist().index(row)]
    return {"codes": [point.code for point in desk.frame.key_points if own[point.id]]}


def offered(desk: Desk) -> View:
    return {"offers": list(map(asdict, offers(desk.tally, desk.frame)))}


def question(desk: Desk, code: str = "", skipped: Mapping[str, Sequence[int]] | None = None) -> View:
    """The next question for `code`, or else for the key point where an answer is worth most."""
    decisions, questions = desk.frame.decisions, desk.questions
    progress = {
        entry.point.code: questions.progress(entry.point.code, desk.scored(entry).chances, decisions)
        for entry in desk.frame.entries
    }
    ranked = sorted(progress, key=lambda code: (-progress[code].worth, -progress[code].doubt))
    for entry in map(desk.entry, [code] if code else ranked):
        code, scored = entry.point.code, desk.scored(entry)
        passed = [answers.checked_key(desk.saved, row) for row in (skipped or {}).get(code, ())]
        if places := questions.best(code, scored.chances, decisions, 1, passed):
            row = int(desk.order.rows[places[0]])
            asked = {"code": code, "row": row, "matched": _closest(desk, scored.sentences, row)}
            state = {"answers": progress[code].answers, "settled": progress[code].is_settled}
            return {"question": asked | state, "unsettled": sum(not one.is_settled for one in progress.values())}
    return {"question": None}


def next_audit(desk: Desk, blind: bool = False) -> View:
    """The first comment of the sample that lacks a decision. Blind, only the analyst's own are filled in."""
    final, entries = desk.frame.decisions.final, desk.frame.entries
    place = len(desk.order.answers(final, [entry.point.code for entry in entries]))
    if place == len(desk.order.rows):
        return {"done": place, "row": None}

    def is_suggested(entry: Entry) -> bool:
        by_model = not blind and desk.scored(entry).chances[place] >= desk.saved.threshold
        return final.get(desk.order.keys[place], {}).get(entry.point.code, bool(by_model))

    codes = [entry.point.code for entry in entries if is_suggested(entry)]
    return {"done": place, "row": int(desk.order.rows[place]), "codes": codes}


def _point(point: KeyPoint, summary: Result) -> View:
    parent = "" if point.parent_id is None else summary.key_points[point.parent_id].code
    own = {name: getattr(point, name) for name in ("id", "code", "text", "description")}
    return own | {"side": point.side or "", "parent": parent}


def _closest(desk: Desk, scores: np.ndarray, row: int) -> list[tuple[int, int]]:
    span = desk.tally.sentences.best(scores, row)
    return [(span.start, span.end)]


def _narrowing(desk: Desk, summary: Result, point: KeyPoint) -> View | None:
    evidence = evidence_of(summary, desk.order).get(point.id)
    if evidence is None or len(evidence.answers) < 2:
        return None
    sizes = np.unique(np.linspace(0, len(evidence.answers), CHECKPOINTS + 1)[2:].round().clip(2).astype(int)).tolist()
    totals = (replace(evidence, answers=evidence.answers[:n]).total(np.ones(len(evidence.known))) for n in sizes)
    return {"text": point.text, "steps": [{"size": n, **asdict(t)} for n, t in zip(sizes, totals, strict=True)]}
