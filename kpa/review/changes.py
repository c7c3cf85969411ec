"""The changes that the page may ask for, each checked and turned into steps."""

from msgspec import Struct

from kpa.errors import KpaError
from kpa.frame import steps
from kpa.frame.codes import with_codes
from kpa.frame.records import KeyPoint
from kpa.frame.steps import Delete, Describe, Merge, Move, Step
from kpa.frame.tree import subtree_codes
from kpa.review import answers
from kpa.review.desk import Desk
from kpa.tables.table import fold


class _Change(Struct, frozen=True, tag=str.lower, tag_field="step", forbid_unknown_fields=True):
    """One that is no step as it stands: it names a row, or has no code yet."""


class Decide(_Change, frozen=True):
    code: str
    row: int
    matches: bool


class Audit(_Change, frozen=True):
    row: int
    codes: list[str]


class Add(_Change, frozen=True):
    text: str
    description: str = ""
    side: str = ""
    examples: tuple[str, ...] = ()
    row: int | None = None  # a comment that it is made from, and so matches


class Undo(_Change, frozen=True):
    pass


Change = Decide | Audit | Add | Describe | Move | Merge | Delete | Undo


class Posted(Struct, frozen=True, forbid_unknown_fields=True):
    version: str  # of the review, as the page last saw it
    change: Change


def steps_for(change: Change, desk: Desk) -> list[Step]:
    match change:
        case Undo():
            return []
        case Audit():
            return answers.audit(desk, change.row, change.codes)
        case Add():
            return _added(change, desk)
        case Decide():
            return [answers.decision(desk, desk.entry(change.code).point.code, change.row, change.matches)]
    return [_edit(change, desk.entry(change.code).point, desk)]


def _edit(change: Describe | Move | Merge | Delete, point: KeyPoint, desk: Desk) -> Step:
    match change:
        case Describe():
            return Describe(
                point.code,
                None if change.text in (None, point.text) else _label(change.text or ""),
                None if change.description in (None, point.description) else _one_line(change.description or ""),
                None if change.side in (None, point.side or "") else _side(change.side or "", desk),
            )
        case Move():
            parent = change.parent and desk.entry(change.parent).point.code
            if parent in subtree_codes(desk.frame.key_points)[point.id]:
                raise KpaError(f"{point.text!r} can't go under itself. Choose a key point outside it.")
            return Move(point.code, parent)
        case Merge():
            if (into := desk.entry(change.into).point.code) == point.code:
                raise KpaError(f"{point.text!r} can't be merged into itself. Choose another key point.")
            return Merge(point.code, into)
    if len(desk.frame.entries) == 1:
        raise KpaError("This is the last key point. Add another before deleting it.")
    return Delete(point.code)


def _added(change: Add, desk: Desk) -> list[Step]:
    text, side = _label(change.text), _side(change.side, desk)
    if any((fold(point.text), point.side or "") == (fold(text), side) for point in desk.frame.key_points):
        raise KpaError(f"There is a key point {text!r} already. Add comments to that one, or choose another label.")
    code = with_codes([*desk.frame.key_points, KeyPoint(0, change.text)], desk.frame.used_codes)[-1].code
    examples = tuple(dict.fromkeys(filter(None, map(_one_line, change.examples))))
    added = steps.Add(code, text, _one_line(change.description), examples, side)
    return [added] if change.row is None else [added, answers.decision(desk, code, change.row, True)]


def _side(side: str, desk: Desk) -> str:
    if side and side not in desk.tally.corpus.side_names:
        raise KpaError(f"No comment is on the side {side!r}. Choose another, or none.")
    return side


def _label(text: str) -> str:
    if not text.strip():
        raise KpaError("A key point needs a label. Write one.")
    return _one_line(text)


def _one_line(text: str) -> str:
    return " ".join(text.split())
