"""A summary as HTML: the report, the index of a split, and the tree in a notebook."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from typing import Any

from kpa.estimates.audits import estimates
from kpa.estimates.changes import obstacle, since_earlier_wave
from kpa.estimates.groups import BLANK, Groups, groups_of
from kpa.estimates.shares import Population
from kpa.estimates.side_counts import side_counts
from kpa.frame.records import Match
from kpa.frame.result import Result, subtree_rows, unmatched_rows
from kpa.frame.tree import branches_by_side, roots_by_side, trees
from kpa.report.charts import comparison_of
from kpa.report.filling import fill
from kpa.report.quotes import typical_quotes
from kpa.report.remarks import audit_in_words, stances_in_words

_UNLISTED_SETTINGS = ("model", "precision", "threshold", "title", "export", "period")  # shown elsewhere, if at all


def render(summary: Result, index: str | None = None) -> str:
    """One page that needs no other file. Of the user's columns it holds only groups and weights.

    `index` is the address of the page that lists the parts of its split.
    """
    base, groupings = Population.of(summary), groups_of(summary)
    quotes = typical_quotes(summary, groupings)
    settings = {field.name: getattr(summary.settings, field.name) for field in fields(summary.settings)}
    return fill(
        "report.html",
        **_tree(summary),
        title=title_of(summary),
        part=summary.part,
        index=index,
        blank=BLANK,
        unmatched_share=base.share(unmatched_rows(summary)),
        skip_reasons=Counter(skip.reason for skip in summary.skipped).most_common(),
        settings={name: value for name, value in settings.items() if value and name not in _UNLISTED_SETTINGS},
        quotes={id_: _sentence(summary, matches[0]) for id_, matches in quotes.items() if matches},
        comparisons=[comparison_of(summary, groups) for groups in groupings],
        data=_script_data(summary, base, groupings, quotes),
    )


def render_tree(summary: Result) -> str:
    """The tree alone, with no script, and styles that leave the page around it alone."""
    return fill("notebook.html", **_tree(summary))


def render_index(
    summaries: Mapping[str, Result], column: str, links: Mapping[str, str], earlier: Collection[str] = ()
) -> str:
    """A page with the largest key points of each summary on one scale, and a link to its report.

    Those of the `earlier` values were not counted in this run, so they may be of another wave.
    """
    parts = [{"value": value, "link": links[value], **_tree(summary)} for value, summary in summaries.items()]
    titles = set(map(title_of, summaries.values()))
    return fill(
        "index.html",
        title=titles.pop() if len(titles) == 1 else None,
        column=column,
        parts=parts,
        earlier=earlier,
        blank=BLANK,
        longest_bar=max((share for part in parts for share in part["shares"]), default=0) or 1,
    )


def title_of(summary: Result) -> str | None:
    """`question` may name a column, which gives a title only if it holds one question."""
    settings, question = summary.settings, summary.settings.question or ""
    questions = {cell.strip() for cell in summary.columns.get(question, [question])} - {""}
    return settings.title or (questions.pop() if len(questions) == 1 else settings.topic)


def _tree(summary: Result) -> dict[str, Any]:
    base = Population.of(summary)
    shares = [base.share(rows) for rows in subtree_rows(summary)]
    audited = estimates(summary)
    return {
        "summary": summary,
        "counts": summary.counts,
        "base": base,
        "matched_share": base.share({match.row for match in summary.matches}),
        "sides": roots_by_side(summary.key_points),
        "by_side": side_counts(summary),
        "stances": stances_in_words(summary),
        "overview": branches_by_side(trees(summary.key_points)),
        "shares": shares,
        "longest_bar": max(shares, default=0) or 1,
        "estimates": audited,
        "audit": audit_in_words(audited.values(), len(summary.key_points)),
        "changes": since_earlier_wave(summary),
        "notes": [*summary.notes, *filter(None, [obstacle(summary)])],
    }


def _sentence(summary: Result, match: Match) -> str:
    return summary.texts[match.row][match.start : match.end]


def _script_data(
    summary: Result, base: Population, groupings: Sequence[Groups], quotes: Mapping[int, list[Match]]
) -> dict[str, Any]:
    """What `scripts/lists.js` lists comments from."""
    matches: list[list[tuple[int, int, int, float]]] = [[] for _ in summary.key_points]
    for match in summary.matches:
        matches[match.key_point_id].append((int(match.row), int(match.start), int(match.end), float(match.score)))
    points = [
        {
            "code": point.code,
            "text": point.text,
            "parent": point.parent_id,
            "description": point.description,
            "wordings": point.other_wordings,
            "matches": matches[point.id],
            "quotes": [(int(match.row), _sentence(summary, match)) for match in quotes.get(point.id, ())],
        }
        for point in summary.key_points
    ]
    return {
        "texts": summary.texts,
        "points": points,
        "skipped": {int(skip.row): skip.reason for skip in summary.skipped},
        "weights": base.weights.tolist() if base.weight_column else None,
        "weightColumn": base.weight_column,
        "groupings": [
            {"column": each.column, "names": each.names, "ofRow": each.of_row.tolist()} for each in groupings
        ],
    }
