"""The random order in which comments are audited. Any start of it is a simple random sample."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from kpa.frame.decisions import Marks, comment_key
from kpa.frame.result import Result


@dataclass(frozen=True)
class AuditOrder:
    """A comment's index here is its place. It is the same however the rows of the file are ordered."""

    rows: NDArray[np.intp]
    keys: list[str]
    population: str  # a digest of all the comments, which also seeds the order

    @classmethod
    def of(cls, summary: Result) -> "AuditOrder":
        skipped, cells = {skip.row for skip in summary.skipped}, summary.columns.values()
        # Identical comments are told apart by their other cells.
        comments = sorted(
            (comment_key(text), [column[row] for column in cells], row)
            for row, text in enumerate(summary.texts)
            if row not in skipped
        )
        seed = blake2b("\n".join(key for key, *_ in comments).encode(), digest_size=16)
        lots = [blake2b(b"%d" % number, key=seed.digest(), digest_size=8).digest() for number in range(len(comments))]
        drawn = [comments[number] for number in np.argsort(np.frombuffer(b"".join(lots), ">u8"), kind="stable")]
        return cls(np.array([row for *_, row in drawn], np.intp), [key for key, *_ in drawn], seed.hexdigest())

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Those of each comment and its copies."""
        places = defaultdict(list)
        for place, key in enumerate(self.keys):
            places[key].append(place)
        return dict(places)

    def answers(self, marks: Marks, codes: Sequence[str]) -> list[bool]:
        """Whether each comment has any of the codes, up to the first that is not decided for all of them.

        Nothing after a gap counts, so nobody can tilt the sample by choosing which comments to audit.
        """
        answers = []
        for key in self.keys:
            said = [marks.get(key, {}).get(code) for code in codes]
            if None in said:
                break
            answers.append(any(said))
        return answers
