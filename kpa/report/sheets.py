"""A summary as flat tables, for CSV files and DataFrames alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from kpa.errors import KpaError
from kpa.estimates.audits import estimates
from kpa.estimates.changes import since_earlier_wave
from kpa.estimates.comparison import GroupShare, compare
from kpa.estimates.groups import groups_of
from kpa.estimates.shares import Population
from kpa.estimates.side_counts import side_counts
from kpa.frame.codebook import AUDIT_COLUMNS, CHANGE_COLUMNS, SEPARATOR, SIDE_COLUMNS
from kpa.frame.result import Result, own_rows, subtree_rows, unmatched_rows
from kpa.frame.tree import in_tree_order
from kpa.tables.table import PLAIN_COLUMN, fold

if TYPE_CHECKING:
    from pandas import DataFrame

NO_MATCH = "no key point matched"


@dataclass(frozen=True)
class Sheet:
    """A header, and rows that can be read once."""

    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    optional_integers: Sequence[str] = ()  # columns that pandas would turn into floats

    def widened(self, header: Sequence[str], rows: Iterable[Sequence[object]], integers: Sequence[str] = ()) -> Sheet:
        """With more columns on its right."""
        joined = ((*left, *right) for left, right in zip(self.rows, rows, strict=True))
        return Sheet([*self.header, *header], joined, (*self.optional_integers, *integers))

    def frame(self) -> DataFrame:
        from pandas import DataFrame

        frame = DataFrame(list(self.rows), columns=list(self.header))
        return frame.astype(dict.fromkeys(self.optional_integers, "Int64"))


def key_points(summary: Result) -> Sheet:
    """A row for each key point, as the tree reads."""
    points, base = in_tree_order(summary.key_points), Population.of(summary)
    own, subtree = own_rows(summary), subtree_rows(summary)
    theirs = list(dict.fromkeys(name for point in summary.key_points for name, _ in point.own_columns))
    header = ["id", "parent_id", "side", "text", "other_wordings", "comments", "share"]
    header += ["subtree_comments", "subtree_share", "base", "weighted_by", "source_row"]
    header += ["code", "kind", "description", "examples", "merge_into", "counted_as"]
    header += ["is_new", "was_extracted", *theirs]
    rows = (
        (
            *(point.id, point.parent_id, point.side),
            *(point.text, SEPARATOR.join(point.other_wordings)),
            *(point.comments, base.share(own[point.id])),
            *(point.subtree_comments, base.share(subtree[point.id])),
            *(base.comments, base.weight_column, point.source_row),
            *(point.code, point.kind, point.description, SEPARATOR.join(point.examples)),
            *("", point.counted_as, int(point.is_new), int(point.was_extracted)),
            *(dict(point.own_columns).get(name, "") for name in theirs),
        )
        for point in points
    )
    sheet = Sheet(header, rows, optional_integers=("parent_id", "source_row"))

    if (by_side := side_counts(summary)).keys() - {None}:
        columns = [name.format(count.side) for count in by_side[None] for name in SIDE_COLUMNS]
        sides = {id_: [cell for one in counts for cell in (one.comments, one.share)] for id_, counts in by_side.items()}
        sheet = sheet.widened(columns, (sides.get(point.id, [None] * len(columns)) for point in points), columns[::2])
    if audited := estimates(summary):
        figures = ([getattr(audited.get(point.id), name, None) for name in AUDIT_COLUMNS] for point in points)
        sheet = sheet.widened(AUDIT_COLUMNS, figures, ["audited"])
    if summary.earlier_wave is not None:
        changes = {
            id_: (change.earlier, change.difference, change.adjusted_p_value, change.direction)
            for id_, change in since_earlier_wave(summary).items()
        }
        sheet = sheet.widened(CHANGE_COLUMNS, (changes.get(point.id, (None, None, None, "")) for point in points))
    return sheet


def matches(summary: Result) -> Sheet:
    """A row for each match: key points as the tree reads, and the best score first."""
    places = {point.id: place for place, point in enumerate(in_tree_order(summary.key_points))}
    ordered = sorted(summary.matches, key=lambda match: (places[match.key_point_id], -match.score))
    header = ["key_point_id", "key_point", "score", "sentence", "row", "start", "end", "code", "text"]
    rows = (
        (
            *(match.key_point_id, summary.key_points[match.key_point_id].text, match.score),
            *(summary.texts[match.row][match.start : match.end], match.row, match.start, match.end),
            summary.key_points[match.key_point_id].code,
            *_users_cells(summary, match.row),
        )
        for match in ordered
    )
    return Sheet(_beside_users_columns(header, summary), rows)


def unmatched(summary: Result) -> Sheet:
    """Every row that `matches` lacks."""
    left = [(row, "unmatched", NO_MATCH) for row in unmatched_rows(summary)]
    left += [(skip.row, "skipped", skip.reason) for skip in summary.skipped]
    nearest = {
        pair.row: (summary.key_points[pair.key_point_id].code, summary.key_points[pair.key_point_id].text, pair.score)
        for pair in sorted(summary.nearest + summary.near_misses, key=lambda pair: pair.score)
    }
    rows = (
        (row, status, reason, *nearest.get(row, ("", "", None)), *_users_cells(summary, row))
        for row, status, reason in sorted(left)
    )
    header = ["row", "status", "reason", "nearest_code", "nearest_key_point", "nearest_score", "text"]
    return Sheet(_beside_users_columns(header, summary), rows)


def comparison(summary: Result) -> Sheet:
    """A row for each compared column, key point and group."""
    if not (groupings := groups_of(summary)):
        raise KpaError("This summary has no groups. Summarise with --compare-by COLUMN (compare_by=...).")
    header = ["key_point_id", "key_point", *(field.name for field in fields(GroupShare)[1:]), "code", "column"]
    rows = (
        (point.id, point.text, *astuple(share)[1:], point.code, groups.column)
        for groups in groupings
        for share in compare(summary, groups)
        for point in [summary.key_points[share.key_point_id]]
    )
    return Sheet(header, rows)


def coded(summary: Result, columns: Mapping[str, Sequence[object]] | None = None) -> Sheet:
    """A row for each input row, with 1 under each code whose subtree holds it. `columns` stand in for the user's."""
    points, subtree = in_tree_order(summary.key_points), subtree_rows(summary)
    flags = np.zeros((len(summary.texts), len(points)), dtype=np.uint8)
    for place, point in enumerate(points):
        flags[list(subtree[point.id]), place] = 1
    reasons = {skip.row: skip.reason for skip in summary.skipped}
    cells = zip(*(columns or summary.columns).values(), summary.texts, strict=True)
    rows = (
        (*users, row, *summary.input_rows[row : row + 1], reasons.get(row, ""), *flags[row].tolist())
        for row, users in enumerate(cells)
    )
    theirs = [*summary.columns, *_free_names([summary.settings.text_column or PLAIN_COLUMN], summary.columns)]
    codes = _free_names([point.code for point in points], theirs)
    ours = _free_names(["row", *_input_row(summary), "skip_reason"], [*theirs, *codes])
    return Sheet([*theirs, *ours, *codes], rows)


def _users_cells(summary: Result, row: int) -> list[object]:
    return [summary.texts[row], *summary.input_rows[row : row + 1], *(cells[row] for cells in summary.columns.values())]


def _input_row(summary: Result) -> list[str]:
    """The name of the column that only a part of a split has."""
    return ["input_row"] if summary.input_rows else []


def _beside_users_columns(header: list[str], summary: Result) -> list[str]:
    return [*_free_names([*header, *_input_row(summary)], summary.columns), *summary.columns]


def _free_names(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    """The user's columns keep their names; where one of ours is taken, it gets the prefix `kpa_`."""
    taken = set(map(fold, theirs))

    def free(name: str) -> str:
        return free(f"kpa_{name}") if fold(name) in taken else name

    return list(map(free, ours))
