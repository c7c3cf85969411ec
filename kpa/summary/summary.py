"""The result of a key point analysis."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, SupportsFloat

from kpa.coding.embeddings import Embeddings
from kpa.errors import KpaError
from kpa.frame import journal, storage
from kpa.frame.result import Result, counted
from kpa.frame.supplied import warn_of_unread_sheets
from kpa.report import page, sheets, terminal
from kpa.runtime.paths import folder_of, user_path
from kpa.summary import folder
from kpa.summary.count_notes import notes_on_counts, with_notes_renewed

if TYPE_CHECKING:
    from pandas import DataFrame

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Summary(Result):
    """A counted tree of key points, with all that it takes to redraw and re-threshold it."""

    embeddings: Embeddings | None = field(default=None, compare=False)  # they only spare a recount the encoding

    def rethreshold(self, strictness: str | float) -> "Summary":
        """The same tree, counted again at `loose`, `normal`, `strict` or a score. Nothing is encoded."""
        if isinstance(strictness, str) or not isinstance(strictness, SupportsFloat):  # NumPy's strings are both
            if not isinstance(strictness, str) or strictness not in self.model.thresholds:
                names = ", ".join(self.model.thresholds)
                raise KpaError(f"There is no strictness {strictness!r}. Choose {names} or a number.")
            threshold = self.model.thresholds[strictness]
            settings = replace(self.settings, strictness=strictness, threshold=None)
        else:
            threshold = float(strictness)
            settings = replace(self.settings, threshold=threshold)
        lowest = self.lowest_score
        if not lowest <= threshold <= 1:
            raise KpaError(
                f"The threshold {threshold:g} is not between {lowest:g}, the lowest score that this summary "
                "keeps, and 1. To go lower, summarise again with --threshold."
            )
        return with_notes_renewed(counted(replace(self, threshold=threshold, settings=settings)), self, notes_on_counts)

    def save(self, directory: str | Path) -> None:
        """Write `summary.json`, the sheets and `report.html`. A failure leaves earlier ones whole."""
        folder.save(self, user_path(directory), self.embeddings)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a saved summary from its folder or its `summary.json`."""
        path = user_path(path)
        summary = cls(**vars(storage.read(path)), embeddings=folder.read_embeddings(path))
        if journal.standing(journal.pending(folder_of(path), summary.decisions.actions)):
            logger.warning("These counts lack the last decisions of a review. kpa.Review(folder).save() takes them in.")
        warn_of_unread_sheets(folder_of(path))
        return summary

    def key_points_frame(self) -> "DataFrame":
        """The key points in the order of the tree, with their counts and shares."""
        return sheets.key_points(self).frame()

    def matches_frame(self) -> "DataFrame":
        """A row for each sentence and key point that match, with the user's columns."""
        return sheets.matches(self).frame()

    def unmatched_frame(self) -> "DataFrame":
        """The rows that matched nothing or were skipped, each with the reason."""
        return sheets.unmatched(self).frame()

    def coded_frame(self) -> "DataFrame":
        """A row for each input row: the user's columns, then 1 under each code whose subtree holds it, else 0."""
        return sheets.coded(self).frame()

    def comparison_frame(self) -> "DataFrame":
        """Each key point's share in each group of each `compare_by` column, with its interval and test."""
        return sheets.comparison(self).frame()

    def __str__(self) -> str:
        return terminal.render(self)

    def __repr__(self) -> str:
        return f"<Summary of {self.counts.comments:,} comments in {len(self.key_points)} key points>"

    def _repr_html_(self) -> str:
        return page.render_tree(self)
