"""The steps of a review. Each turns a frame into the next without any model, so that any reader can retrace them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from kpa.coding.heads import ANALYST, Answer, Head
from kpa.errors import KpaError
from kpa.frame.codebook import Row, rows_of
from kpa.frame.decisions import Scores, marked
from kpa.frame.editing import CodeFrame, Entry, edited_frame
from kpa.frame.records import Coding


class _Step(Struct, frozen=True, omit_defaults=True, tag=str.lower, tag_field="step"):
    pass


class Decide(_Step, frozen=True):
    code: str
    comment: str
    matches: bool
    sentences: tuple[str, ...]
    question: str = ""


class Audit(_Step, frozen=True):
    comment: str
    said: dict[str, bool]


class Forecast(_Step, frozen=True):
    population: str
    scores: dict[str, Scores]


class Add(_Step, frozen=True):
    code: str
    text: str
    description: str = ""
    examples: tuple[str, ...] = ()
    side: str = ""


class Describe(_Step, frozen=True):
    """None leaves a field as it is, and so keeps an edit that is made in the sheet later."""

    code: str
    text: str | None
    description: str | None
    side: str | None = None


class Move(_Step, frozen=True):
    code: str
    parent: str = ""


class Merge(_Step, frozen=True):
    code: str
    into: str


class Delete(_Step, frozen=True):
    code: str


Edit = Add | Describe | Move | Merge | Delete
Step = Decide | Audit | Forecast | Edit


def after(frame: CodeFrame, step: Step) -> CodeFrame:
    """A step about an entry that has since been deleted from the sheet changes nothing."""
    match step:
        case Decide():
            return _decided(frame, step)
        case Audit():
            return _audited(frame, step)
        case Forecast():
            earlier = frame.decisions.forecasts if frame.decisions.population == step.population else {}
            decisions = replace(frame.decisions, forecasts=earlier | step.scores, population=step.population)
            return replace(frame, decisions=decisions)
    return _reframed(frame, _edited_rows(frame, step))


def codes_of(step: Step) -> list[str]:
    """Those that it is about."""
    match step:
        case Audit():
            return list(step.said)
        case Forecast():
            return list(step.scores)
        case Merge():
            return [step.code, step.into]
        case Move() if step.parent:
            return [step.code, step.parent]
    return [step.code]


def with_answers(entry: Entry, answers: Sequence[Answer], withdrawn: Iterable[str] = ()) -> Entry:
    """Every head gets the analyst's answers, in place of earlier ones about those comments, and is to be refitted."""
    texts = {*withdrawn, *(answer.text for answer in answers)}

    def told(head: Head) -> Head:
        kept = [answer for answer in head.answers if answer.by == ANALYST and answer.text not in texts]
        others = [answer for answer in head.answers if answer.by != ANALYST]
        return replace(head, answers=(*others, *sorted([*kept, *answers], key=lambda a: a.text)), weights=None)

    return Entry(entry.point, tuple(map(told, entry.heads)))


def _decided(frame: CodeFrame, step: Decide) -> CodeFrame:
    """About an audited comment it corrects the audit, and teaches nothing."""
    decisions, said = frame.decisions, {step.code: step.matches}
    if step.code in decisions.audited.get(step.comment, {}):
        return _audited(frame, Audit(step.comment, said))
    answer = Answer(step.comment, float(step.matches), ANALYST, step.question, step.sentences)
    entries = (with_answers(entry, [answer]) if entry.point.code == step.code else entry for entry in frame.entries)
    taught = marked(decisions.taught, step.comment, said)
    return replace(frame, entries=tuple(entries), decisions=replace(decisions, taught=taught))


def _audited(frame: CodeFrame, step: Audit) -> CodeFrame:
    """Where it contradicts what a head has learned, that is put right too."""
    decisions, key = frame.decisions, step.comment
    learned = decisions.learned.get(key, {})
    changed = {code: value for code, value in step.said.items() if learned.get(code, value) != value}
    audited, taught = marked(decisions.audited, key, step.said), marked(decisions.taught, key, changed)
    entries = tuple(_corrected(entry, key, changed) for entry in frame.entries)
    return replace(frame, entries=entries, decisions=replace(decisions, audited=audited, taught=taught))


def _corrected(entry: Entry, key: str, changed: Mapping[str, bool]) -> Entry:
    if entry.point.code not in changed:
        return entry
    old = next((a for head in entry.heads for a in head.answers if a.by == ANALYST and a.text == key), None)
    return with_answers(entry, [replace(old, value=float(changed[entry.point.code]))]) if old else entry


def _edited_rows(frame: CodeFrame, step: Edit) -> list[Row]:
    rows = {row.code: replace(row, where="The key point") for row in rows_of(frame.key_points)}
    if isinstance(step, Add):
        if step.code in rows:
            raise KpaError(f"A review and the sheet each added a key point {step.code}. Take it out of the sheet.")
        details: dict = {"description": step.description, "examples": step.examples, "side": step.side}
        return [*rows.values(), Row("The key point", step.text, step.code, **details)]
    if row := rows.get(step.code):
        match step:
            case Describe():
                text = step.text or row.text
                rows[step.code] = replace(row, text=text, description=step.description, side=step.side)
            case Move():
                rows[step.code] = replace(row, parent=rows[step.parent].id if step.parent in rows else "")
            case Merge() if step.into in rows:
                rows[step.code] = replace(row, merge_into=step.into)
            case Delete():
                del rows[step.code]
    return list(rows.values())


def _reframed(frame: CodeFrame, rows: Sequence[Row]) -> CodeFrame:
    """As if the frame had been saved, and its sheet edited."""
    assert frame.saved is not None
    before = {entry.point.code: entry for entry in frame.entries}
    coding = Coding({code: entry.heads for code, entry in before.items()}, used_codes=frame.used_codes)
    as_saved = replace(frame.saved, key_points=tuple(frame.key_points), coding=coding, decisions=frame.decisions)
    edited = edited_frame(rows, as_saved, frame.saved)

    def traced(entry: Entry) -> Entry:
        parts = [before[code].continues for code in entry.continues]
        return replace(entry, continues=sum(parts, ()) if all(parts) else ())

    return replace(edited, entries=tuple(map(traced, edited.entries)), saved=frame.saved)
