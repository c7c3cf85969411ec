"""Which comments to ask the analyst about, and how much more answers are worth."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.estimates.audit_order import AuditOrder
from kpa.frame.decisions import Decisions, Marks

FIRST_ANSWERS = 10  # a model can be sure and wrong, so no key point is settled with fewer
UNSURE = 0.2  # a comment is in doubt from this chance of being counted wrongly
SETTLED = 0.05
SMALL = 10  # comments, added to a count so that a handful in doubt doesn't make a tiny key point urgent
COPIES_PULL = 0.05  # a comment with many copies is asked about a little sooner


@dataclass(frozen=True)
class Progress:
    """`doubt` is the share of a key point's count that is likely to be wrong, discounted by the answers so far."""

    answers: int
    doubt: float
    size: int
    left: int  # distinct comments that are undecided

    @property
    def is_settled(self) -> bool:
        """Whether more answers would change little."""
        return not self.left or (self.answers >= FIRST_ANSWERS and self.doubt < SETTLED)

    @property
    def worth(self) -> float:
        """Of the next answer, to compare key points by. An error in a large one matters more."""
        least = SETTLED * FIRST_ANSWERS / (1 + self.answers) if self.answers < FIRST_ANSWERS else 0
        return 0.0 if self.is_settled else max(self.doubt, least) * (self.size + SMALL) ** 0.25


class Questions:
    """Identical comments are one question."""

    def __init__(self, order: AuditOrder, threshold: float) -> None:
        self._order, self._threshold = order, threshold
        self._copies = np.zeros(len(order.rows))
        self._copies[[own[0] for own in order.places.values()]] = list(map(len, order.places.values()))
        self._last: dict[str, tuple[NDArray, Marks, Progress]] = {}

    def best(
        self, code: str, chances: NDArray[np.floating], decisions: Decisions, count: int, passed: Collection[str] = ()
    ) -> list[int]:
        """The places of the undecided comments that the head is least sure of. `passed` are keys to leave out."""
        copies = self._open(code, decisions, passed)
        places = np.flatnonzero(copies)
        distance = np.abs(chances[places] - 0.5) - COPIES_PULL * np.log(copies[places])
        if count < len(places):
            near = distance <= np.partition(distance, count)[count]
            places, distance = places[near], distance[near]
        return places[np.argsort(distance, kind="stable")[:count]].tolist()

    def progress(self, code: str, chances: NDArray[np.floating], decisions: Decisions) -> Progress:
        """Worked out again only when the key point has learned, or a comment is audited."""
        last = self._last.get(code)
        if last is None or last[0] is not chances or last[1] is not decisions.audited:
            last = self._last[code] = chances, decisions.audited, self._progress(code, chances, decisions)
        return last[2]

    def _progress(self, code: str, chances: NDArray[np.floating], decisions: Decisions) -> Progress:
        copies, wrong = self._open(code, decisions), np.minimum(chances, 1 - chances)
        answers = sum(code in said for said in decisions.learned.values())
        size = int(np.count_nonzero(chances >= self._threshold))
        unsure = wrong >= UNSURE
        doubt = copies[unsure] @ wrong[unsure] / (size + SMALL) / (1 + answers / FIRST_ANSWERS)
        return Progress(answers, float(doubt), size, int(np.count_nonzero(copies)))

    def _open(self, code: str, decisions: Decisions, passed: Collection[str] = ()) -> NDArray[np.floating]:
        """At the first place of each undecided comment, the number of its copies."""
        places, copies = self._order.places, self._copies.copy()
        decided = [key for key, said in decisions.final.items() if code in said]
        copies[[places[key][0] for key in (*decided, *passed) if key in places]] = 0
        return copies
