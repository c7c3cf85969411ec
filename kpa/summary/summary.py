"""The result of a key point analysis."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from kpa.errors import KpaError
from kpa.summary import folder, report, sheets, storage, terminal
from kpa.summary.records import Counts, KeyPoint, Match, ModelRecord, Skipped, Span
from kpa.summary.settings import Settings
from kpa.summary.tree import own_rows, subtree_rows

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Summary:
    """A counted tree of key points, with all that it takes to redraw and re-threshold it."""

    texts: tuple[str, ...]  # of every row, skipped ones too
    columns: dict[str, list[str]]  # the user's other columns
    sentences: tuple[Span, ...]
    key_points: tuple[KeyPoint, ...]
    matches: tuple[Match, ...]  # scored at or above `threshold`
    near_misses: tuple[Match, ...]  # scored below it, down to the model's loose threshold
    skipped: tuple[Skipped, ...]
    threshold: float
    model: ModelRecord
    settings: Settings
    notes: tuple[str, ...] = ()  # warnings for the user

    @property
    def counts(self) -> Counts:
        """How many rows, comments and sentences there are, and how many matched."""
        return Counts(
            rows=len(self.texts),
            skipped=len(self.skipped),
            comments=len(self.texts) - len(self.skipped),
            matched_comments=len({match.row for match in self.matches}),
            sentences=len(self.sentences),
            matched_sentences=len({(match.row, match.start) for match in self.matches}),
        )

    def rethreshold(self, strictness: str | float) -> "Summary":
        """The same tree, counted again at `loose`, `normal`, `strict` or a score. Nothing is encoded."""
        if isinstance(strictness, str):
            if strictness not in self.model.thresholds:
                names = ", ".join(self.model.thresholds)
                raise KpaError(f"There is no strictness {strictness!r}. Choose {names} or a number.")
            threshold = self.model.thresholds[strictness]
            settings = replace(self.settings, strictness=strictness, threshold=None)
        else:
            threshold = float(strictness)
            settings = replace(self.settings, threshold=threshold)
        lowest = _lowest_score(self)
        if not lowest <= threshold <= 1:
            raise KpaError(
                f"The threshold {threshold:g} is not between {lowest:g}, the lowest score that this summary "
                "keeps, and 1. To go lower, summarise again with --threshold."
            )
        return counted(replace(self, threshold=threshold, settings=settings))

    def save(self, directory: str | Path) -> None:
        """Write `summary.json`, the CSV files and `report.html`. A failure leaves earlier ones whole."""
        folder.save(self, Path(directory))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a saved summary from its folder or its `summary.json`."""
        return cls(**storage.read_fields(Path(path)))

    def key_points_frame(self) -> "DataFrame":
        """The key points in the order of the tree, with their counts and shares."""
        return sheets.key_points(self).frame()

    def matches_frame(self) -> "DataFrame":
        """A row for each sentence and key point that match, with the user's columns."""
        return sheets.matches(self).frame()

    def unmatched_frame(self) -> "DataFrame":
        """The rows that matched nothing or were skipped, each with the reason."""
        return sheets.unmatched(self).frame()

    def comparison_frame(self) -> "DataFrame":
        """Each key point's share in each group of `compare_by`, with its interval and test."""
        return sheets.comparison(self).frame()

    def __str__(self) -> str:
        return terminal.render(self)

    def __repr__(self) -> str:
        return f"<Summary of {self.counts.comments:,} comments in {len(self.key_points)} key points>"

    def _repr_html_(self) -> str:
        return report.render_tree(self)


def counted(summary: Summary) -> Summary:
    """The summary with its scored pairs split at its threshold, and its key points' counts filled in."""
    lowest = _lowest_score(summary)
    pairs = sorted(
        (pair for pair in summary.matches + summary.near_misses if pair.score >= lowest),
        key=lambda pair: (pair.key_point_id, pair.row, pair.start),
    )
    summary = replace(
        summary,
        matches=tuple(pair for pair in pairs if pair.score >= summary.threshold),
        near_misses=tuple(pair for pair in pairs if pair.score < summary.threshold),
    )
    key_points = tuple(
        replace(key_point, comments=len(own), subtree_comments=len(subtree))
        for key_point, own, subtree in zip(summary.key_points, own_rows(summary), subtree_rows(summary), strict=True)
    )
    return replace(summary, key_points=key_points)


def _lowest_score(summary: Summary) -> float:
    return min(summary.model.thresholds["loose"], summary.threshold)
