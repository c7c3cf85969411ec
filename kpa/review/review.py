"""Teaching and auditing a saved summary from Python."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path

import numpy as np

from kpa.errors import KpaError
from kpa.review import answers
from kpa.review.desk import Desk
from kpa.runtime.paths import user_path
from kpa.summary.summary import Summary


class Review:
    """The analyst's say in the summary that is saved in `folder`.

    Each decision is on disk when its call returns. It holds for identical comments, and no model overrules it.
    """

    def __init__(self, folder: str | Path) -> None:
        self._desk = Desk(user_path(folder).absolute())

    def questions(self, code: str, n: int = 5) -> list[int]:
        """The undecided rows whose answers would teach this key point most, given all decisions so far."""
        desk = self._desk
        with desk.held():
            entry = desk.entry(code)
            chances = desk.scored(entry).chances
            places = desk.questions.best(entry.point.code, chances, desk.frame.decisions, _checked_count(n))
        return desk.order.rows[places].tolist()

    def decide(self, code: str, row: int, matches: bool) -> None:
        """Say whether a row has this key point. A later decision replaces an earlier one."""
        if not isinstance(matches, Integral | np.bool_) or matches not in (0, 1):
            raise KpaError(f"A decision is True or False, not {matches!r}.")
        desk = self._desk
        with desk.held():
            desk.take(answers.decision(desk, desk.entry(code).point.code, row, bool(matches)))

    def audit_rows(self, n: int) -> list[int]:
        """A random sample of the comments. Asking for more extends it."""
        return self._desk.order.rows[: _checked_count(n)].tolist()

    def audit(self, row: int, codes: Iterable[str]) -> None:
        """Give all the codes that a row has, perhaps none. Estimates use `audit_rows` up to the first gap."""
        if not isinstance(codes, Iterable):
            raise KpaError(f"The codes of a row are a list, perhaps empty, not {codes!r}.")
        if isinstance(codes, Mapping) or hasattr(codes, "columns"):
            raise KpaError("Give only the codes that the row has, as a list, and not a yes or no for each code.")
        desk = self._desk
        with desk.held():
            desk.take(*answers.audit(desk, row, [codes] if isinstance(codes, str) else codes))

    def save(self) -> Summary:
        """Learn from the decisions, count again and rewrite the folder."""
        return self._desk.save()


def _checked_count(n: int) -> int:
    if not isinstance(n, Integral) or n < 0:
        raise KpaError(f"n is {n!r}, and must be a whole number from 0 up.")
    return int(n)
