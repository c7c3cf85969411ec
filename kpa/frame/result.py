"""A counted tree of key points, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from kpa.frame.decisions import Decisions, comment_key
from kpa.frame.records import (
    EMPTY,
    NON_ANSWER,
    Coding,
    Counts,
    KeyPoint,
    Match,
    ModelRecord,
    PartName,
    Skipped,
    Span,
    Wave,
)
from kpa.frame.settings import Settings
from kpa.frame.tree import subtree_unions


@dataclass(frozen=True, repr=False)
class Result:
    """All that it takes to draw a summary, and to count it again at another threshold."""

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
    nearest: tuple[Match, ...] = ()  # the best pair of each comment that has no match and no near miss
    coding: Coding = field(default_factory=Coding)
    earlier_wave: Wave | None = None
    input_rows: tuple[int, ...] = ()  # each row's place in the file, for a part of a split
    decisions: Decisions = field(default_factory=Decisions)  # the analyst's, which `matches` already obey
    before_audit: tuple[Match, ...] | None = None  # the pairs that any audited comments would have without the audit
    row_sides: tuple[str | None, ...] = ()  # as a column gave them
    sentence_sides: tuple[str | None, ...] = ()  # of each of the `sentences`, where they were told apart
    part: PartName | None = None  # once it has been saved as one of a split
    # For each of the `sentences`, where they were read for those, the chances of its being no complaint and no praise.
    sentence_doubts: tuple[tuple[float, float], ...] = ()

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

    @property
    def lowest_score(self) -> float:
        """Pairs that score less are not kept."""
        return min(self.model.thresholds["loose"], self.threshold)


AnyResult = TypeVar("AnyResult", bound=Result)


def rows_set_aside(result: Result) -> set[int]:
    """Those that were skipped unread, as by `--where`, and not for saying nothing."""
    return {skip.row for skip in result.skipped if skip.reason not in (EMPTY, NON_ANSWER)}


def own_rows(summary: Result) -> list[set[int]]:
    """For each key point, the rows that match it."""
    rows: list[set[int]] = [set() for _ in summary.key_points]
    for match in summary.matches:
        rows[match.key_point_id].add(match.row)
    return rows


def audited_rows(texts: Sequence[str], decisions: Decisions) -> set[int]:
    """With their copies."""
    return {row for row, text in enumerate(texts) if decisions.audited and comment_key(text) in decisions.audited}


def rows_without_audit(summary: Result) -> list[set[int]]:
    """As `own_rows`, to compare with other comments, which have not had the same corrections."""
    audited = set() if summary.before_audit is None else audited_rows(summary.texts, summary.decisions)
    rows = [own - audited for own in own_rows(summary)]
    for pair in summary.before_audit or ():
        if pair.score >= summary.threshold:
            rows[pair.key_point_id].add(pair.row)
    return rows


def subtree_rows(summary: Result) -> list[set[int]]:
    """For each key point, the rows that match it or any below it."""
    return subtree_unions(summary.key_points, own_rows(summary))


def unmatched_rows(summary: Result) -> list[int]:
    """The comments that match no key point."""
    accounted = {match.row for match in summary.matches} | {skip.row for skip in summary.skipped}
    return [row for row in range(len(summary.texts)) if row not in accounted]


def counted(summary: AnyResult) -> AnyResult:
    """The summary with its scored pairs split at its threshold, and its key points' counts filled in."""
    lowest = summary.lowest_score
    scored = sorted(summary.matches + summary.near_misses, key=lambda pair: (pair.key_point_id, pair.row, pair.start))
    pairs = [pair for pair in scored if pair.score >= lowest]
    taken = {pair.row for pair in pairs}
    others = (pair for pair in scored if pair.row not in taken)
    best = {pair.row: pair for pair in sorted(others, key=lambda pair: (pair.score, -pair.start))}
    summary = replace(
        summary,
        nearest=tuple(sorted((*summary.nearest, *best.values()), key=lambda pair: pair.row)),
        matches=tuple(pair for pair in pairs if pair.score >= summary.threshold),
        near_misses=tuple(pair for pair in pairs if pair.score < summary.threshold),
    )
    key_points = tuple(
        replace(key_point, comments=len(own), subtree_comments=len(subtree))
        for key_point, own, subtree in zip(summary.key_points, own_rows(summary), subtree_rows(summary), strict=True)
    )
    return replace(summary, key_points=key_points)
