"""`review.jsonl`: a line for each action of the analyst's, on disk before it counts as taken.

A summary names the last action that it has taken in. Those after it are pending, and every reader of the frame
retraces them.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import msgspec

from kpa.errors import KpaError
from kpa.frame.editing import CodeFrame
from kpa.frame.steps import Step, after, codes_of

FILE_NAME = "review.jsonl"


class Action(msgspec.Struct, frozen=True):
    """Steps that are taken together. One without any undoes the last action that still stands."""

    id: str
    steps: tuple[Step, ...]


def pending(folder: Path, taken_in: Sequence[str]) -> list[Action]:
    """The actions after the last of those `taken_in`."""
    actions: list[Action] = []
    for number, line in reversed(list(enumerate(_whole_lines(folder / FILE_NAME).splitlines(), 1))):
        try:
            action = msgspec.json.decode(line, type=Action)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise KpaError(f"Line {number} of {folder / FILE_NAME} is damaged ({error}). Mend or delete it.") from None
        if action.id in taken_in:
            break
        actions.append(action)
    return actions[::-1]


def standing(actions: Sequence[Action]) -> list[Action]:
    """Those that were not undone."""
    kept: list[Action] = []
    for action in actions:
        if action.steps:
            kept.append(action)
        elif kept:
            kept.pop()
    return kept


def retraced(frame: CodeFrame, actions: Sequence[Action]) -> CodeFrame:
    steps = [step for action in standing(actions) for step in action.steps]
    if lost := sorted(frame.merged_codes & {code for step in steps for code in codes_of(step)}):
        raise KpaError(
            f"The sheet merges {', '.join(lost)}, and a review that is not saved yet would lose what it says of that. "
            "Clear merge_into, and merge in kpa review, or in the sheet once the review is saved."
        )
    return with_mark(reduce(after, steps, frame), actions)


def with_mark(frame: CodeFrame, actions: Sequence[Action]) -> CodeFrame:
    """The frame, noting that it has taken in these actions since it was saved."""
    if not actions or frame.saved is None:
        return frame
    return replace(frame, decisions=replace(frame.decisions, actions=(*frame.saved.decisions.actions, actions[-1].id)))


def append(folder: Path, action: Action) -> None:
    """The caller holds the folder's lock. A failure leaves the journal as it was."""
    path = folder / FILE_NAME
    is_new = not path.exists()
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 1))
        if file.read() not in (b"", b"\n"):
            size = file.truncate(len(_whole_lines(path)))
        try:
            rest = msgspec.json.encode(action) + b"\n"
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
    if is_new and os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def guard(folder: Path, taken_in: str) -> None:
    """Note the last action of a summary that was reviewed in another folder, so that it is not lost here either."""
    if msgspec.json.encode(taken_in) not in _whole_lines(folder / FILE_NAME):
        append(folder, Action(taken_in, ()))


def check_none_lost(folder: Path, taken_in: Sequence[str] = ()) -> None:
    """Refuse to replace a reviewed summary by one that lacks some of the review."""
    if pending(folder, taken_in):
        raise KpaError(
            f"{folder} holds a review whose decisions this summary would lose. Summarise with --key-points {folder} "
            "to keep them, or name another folder. If it is a part of a split, count it alone, with --where and "
            f"--out {folder}. To start afresh, delete {folder / FILE_NAME}."
        )


def _whole_lines(path: Path) -> bytes:
    """A last line without its end was cut off by a crash, and was never shown as taken."""
    content = path.read_bytes() if path.is_file() else b""
    return content[: content.rfind(b"\n") + 1]
