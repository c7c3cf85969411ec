"""A summary as HTML: the report, the index of a split, and the tree in a notebook."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from kpa.estimates import groups
from kpa.estimates.groups import GroupShare
from kpa.estimates.shares import Population, percent
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result, subtree_rows, unmatched_rows
from kpa.frame.tree import roots_by_side

if TYPE_CHECKING:
    from jinja2 import Environment

_QUOTE_LENGTHS = range(50, 220)  # long enough to add to its key point, short enough for print
_LEADING_CHARTS = 6
_AXIS_STEP = 0.1


@dataclass(frozen=True)
class Chart:
    """One key point's share in each group."""

    key_point: KeyPoint
    shares: list[GroupShare]

    @property
    def differs(self) -> bool:
        return any(share.difference for share in self.shares)


def render(summary: Result) -> str:
    """One page that needs no other file. Of the user's columns it holds only groups and weights."""
    base = Population.of(summary)
    grouping = groups.groups_of(summary) if summary.settings.compare_by is not None else None
    unmatched = unmatched_rows(summary)
    return _fill(
        "report.html",
        **_tree(summary),
        unmatched_share=base.share(unmatched),
        skip_reasons=Counter(skip.reason for skip in summary.skipped).most_common(),
        settings={name: value for name, value in asdict(summary.settings).items() if value},
        quotes=_quotes(summary),
        comparison=_comparison(summary, grouping) if grouping else None,
        data=_script_data(summary, base, grouping),
    )


def render_tree(summary: Result) -> str:
    """The tree alone, with no script, and styles that leave the page around it alone."""
    return _fill("notebook.html", **_tree(summary))


def render_index(summaries: Mapping[str, Result], column: str, links: Mapping[str, str]) -> str:
    """A page with the largest key points of each summary, and a link to its report."""
    parts = [{"value": value, "link": links[value], **_tree(summary)} for value, summary in summaries.items()]
    return _fill("index.html", column=column, parts=parts, blank=groups.BLANK)


def _tree(summary: Result) -> dict[str, Any]:
    base = Population.of(summary)
    shares = [base.share(rows) for rows in subtree_rows(summary)]
    return {
        "summary": summary,
        "counts": summary.counts,
        "base": base,
        "matched_share": base.share({match.row for match in summary.matches}),
        "sides": roots_by_side(summary.key_points),
        "shares": shares,
        "longest_bar": max(shares, default=0) or 1,
    }


def _quotes(summary: Result) -> dict[int, str]:
    """For each key point its best sentence of a quotable length, other than the one it was taken from."""
    return {
        match.key_point_id: summary.texts[match.row][match.start : match.end]
        for match in sorted(summary.matches, key=lambda match: match.score)
        if match.end - match.start in _QUOTE_LENGTHS and match.row != summary.key_points[match.key_point_id].source_row
    }


def _comparison(summary: Result, grouping: groups.Groups) -> dict[str, Any]:
    """Charts on one scale. Those with a difference lead, and then the largest roots."""
    shares = groups.compare(summary)
    by_key_point = defaultdict(list)
    for share in shares:
        by_key_point[share.key_point_id].append(share)
    charts = [Chart(summary.key_points[id_], cells) for id_, cells in by_key_point.items()]
    charts.sort(key=lambda c: (not c.differs, c.key_point.parent_id is not None, -c.key_point.subtree_comments))
    # The wide interval of a tiny group is cut off at the edge, since it would squeeze all the others.
    reach = max((min(share.high, 1.5 * share.share) for share in shares), default=0)
    differing = sum(chart.differs for chart in charts)
    leading = max(differing, _LEADING_CHARTS)
    return {
        "column": grouping.column,
        "names": grouping.names,
        "leading": charts[:leading],
        "others": charts[leading:],
        "differing": differing,
        "axis": max(1, math.ceil(reach / _AXIS_STEP)) * _AXIS_STEP,
        "confidence": groups.CONFIDENCE,
        "false_discovery_rate": groups.FALSE_DISCOVERY_RATE,
    }


def _script_data(summary: Result, base: Population, grouping: groups.Groups | None) -> dict[str, Any]:
    """What `report.js` lists comments from. A key point's matches are `[row, start, end]`, best first."""
    matches: list[list[tuple[int, int, int]]] = [[] for _ in summary.key_points]
    for match in sorted(summary.matches, key=lambda match: -match.score):
        matches[match.key_point_id].append((int(match.row), int(match.start), int(match.end)))
    return {
        "texts": summary.texts,
        "matches": matches,
        "wordings": [key_point.other_wordings for key_point in summary.key_points],
        "skipped": {int(skip.row): skip.reason for skip in summary.skipped},
        "weights": base.weights.tolist() if base.weight_column else None,
        "weightColumn": base.weight_column,
        "groups": grouping and {"column": grouping.column, "names": grouping.names},
        "groupOfRow": grouping and grouping.of_row.tolist(),
    }


def _fill(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("kpa.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(percent=percent, number="{:,}".format)
    return environment
