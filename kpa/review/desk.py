"""A folder under review: its saved summary, and the frame as the journal's actions have left it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, reduce
from pathlib import Path
from secrets import token_hex

from kpa.errors import KpaError
from kpa.estimates.audit_order import AuditOrder
from kpa.frame import journal, storage
from kpa.frame.editing import CodeFrame, Entry, on_column_sides
from kpa.frame.journal import Action
from kpa.frame.steps import Step, after
from kpa.frame.supplied import SHEET, WORKBOOK, folder_frame, warn_of_unread_sheets
from kpa.review.questions import Questions
from kpa.review.tally import Scored, Tally
from kpa.runtime.paths import folder_of
from kpa.summary.folder import INDEX, read_embeddings
from kpa.summary.summary import Summary
from kpa.tables.locking import locked_folder
from kpa.tables.table import fold

WAIT_SECONDS = 1.0  # for another process to record an action


class Desk:
    """It takes the folder's lock for each change, and first reads whatever another process has written."""

    saved: Summary
    frame: CodeFrame
    actions: list[Action]  # since `saved`
    _start: CodeFrame  # before them

    def __init__(self, folder: Path, *, progress: bool = False) -> None:
        if folder.name == storage.FILE_NAME:
            folder = folder.parent
        self.folder, self._progress = folder, progress
        with locked_folder(folder, wait=WAIT_SECONDS):
            self._lay_out(_read(folder))
        self.order = AuditOrder.of(self.saved)

    @cached_property
    def tally(self) -> Tally:
        """It loads the model, which taking a decision doesn't need."""
        return Tally(self.saved, self.frame, self.order, progress=self._progress)

    @cached_property
    def questions(self) -> Questions:
        return Questions(self.order, self.saved.threshold)

    @property
    def version(self) -> str:
        """It changes with every action."""
        return "".join(self.frame.decisions.actions[-1:])

    def entry(self, code: str) -> Entry:
        for entry in self.frame.entries:
            if isinstance(code, str) and fold(entry.point.code) == fold(code):
                return entry
        codes = ", ".join(point.code for point in self.frame.key_points)
        raise KpaError(f"No key point has the code {code!r}. The codes are {codes}.")

    def scored(self, entry: Entry) -> Scored:
        return self.tally.scored(entry, self.frame)

    @contextmanager
    def held(self) -> Iterator[None]:
        with locked_folder(self.folder, wait=WAIT_SECONDS):
            self._catch_up()
            yield

    def take(self, *steps: Step) -> None:
        """Take the steps as one action, or with none undo the last. The caller has the desk `held`."""
        actions = [*self.actions, Action(token_hex(8), steps)]
        if steps:
            frame = journal.with_mark(reduce(after, steps, self.frame), actions)
        elif journal.standing(self.actions):
            frame = journal.retraced(self._start, actions)
        else:
            raise KpaError("Nothing was changed since the last save, so there is nothing to undo.")
        try:
            journal.append(self.folder, actions[-1])
        except OSError as error:
            raise KpaError(f"This was not recorded: {error}. Make room or give access, and try again.") from None
        self.frame, self.actions, self._seen = frame, actions, self._stamps()

    def save(self) -> Summary:
        with self.held():
            summary = self.tally.summary(self.frame)
            summary.save(self.folder)
            self.tally.saved = summary
            self._lay_out(summary)
        return summary

    def _lay_out(self, saved: Summary) -> None:
        if not saved.key_points:
            raise KpaError(f"The summary in {self.folder} has no key points. Summarise with some, or --min-count 1.")
        start, actions = folder_frame(self.folder, saved), journal.pending(self.folder, saved.decisions.actions)
        cells = map(fold, saved.columns.get(saved.settings.side_column or "", ()))
        start = on_column_sides(start, {cell: side for cell, side in zip(cells, saved.row_sides, strict=False) if side})
        self.frame = journal.retraced(start, actions)
        self.saved, self._start, self.actions, self._seen = saved, start, actions, self._stamps()

    def _catch_up(self) -> None:
        stamps = self._stamps()
        if stamps[0] != self._seen[0]:
            saved = _read(self.folder)
            if any(getattr(saved, name) != getattr(self.saved, name) for name in ("texts", "skipped", "columns")):
                raise KpaError(f"{self.folder} was summarised again, and its rows have changed. Open it again.")
            self._lay_out(saved)
            for name in ("tally", "questions"):
                vars(self).pop(name, None)
        elif stamps != self._seen:
            self._lay_out(self.saved)

    def _stamps(self) -> list[tuple[int, int, int] | None]:
        files = (self.folder / name for name in (storage.FILE_NAME, journal.FILE_NAME, SHEET, WORKBOOK))
        states = (file.stat() if file.exists() else None for file in files)
        return [state and (state.st_ino, state.st_size, state.st_mtime_ns) for state in states]


def reviewed_summary(path: Path) -> Summary:
    """The saved summary, counted again if a review has left actions pending. Only that needs a model."""
    folder, saved = folder_of(path), _read(path)
    if not journal.pending(folder, saved.decisions.actions):
        warn_of_unread_sheets(folder)
        return saved
    desk = Desk(folder)
    return desk.tally.summary(desk.frame)


def _read(folder: Path) -> Summary:
    if (folder / INDEX).is_file() and not (folder / storage.FILE_NAME).exists():
        raise KpaError(f"{folder} holds a summary for each part of a split. Name the folder of one of them.")
    return Summary(**vars(storage.read(folder)), embeddings=read_embeddings(folder))
