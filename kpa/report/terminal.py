"""A summary as a tree of plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from kpa.estimates.audits import estimates
from kpa.estimates.changes import Change, obstacle, since_earlier_wave
from kpa.estimates.comparison import compare
from kpa.estimates.groups import Groups, groups_of
from kpa.estimates.shares import Population, percent
from kpa.estimates.side_counts import SideCount, side_counts
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result, subtree_rows
from kpa.frame.tree import Branch, roots_by_side
from kpa.report.remarks import audit_in_words, estimate_in_words, sides_in_words, stances_in_words, tags_of

_SHOWN_WORDINGS, _SHOWN_DIFFERENCES = 2, 8
_CHANGES = 'The change since the earlier wave is in percentage points; "rose" and "fell" mean by more than chance.'
# Escape codes and overrides of direction would let a comment redraw the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(summary: Result) -> str:
    """The counts, each side's trees with the largest first, and where groups differ. Notes are left to the caller."""
    counts, base = summary.counts, Population.of(summary)
    shares, by_side = [percent(base.share(rows)) for rows in subtree_rows(summary)], side_counts(summary)
    matched = percent(base.share({match.row for match in summary.matches}))
    width = len(f"{counts.comments:,}")
    points = "1 key point matches" if len(summary.key_points) == 1 else f"{len(summary.key_points)} key points match"
    comments = "1 comment" if counts.matched_comments == 1 else f"{counts.matched_comments:,} comments"
    lines = [
        f"{points} {comments} ({matched}). Rows skipped: {counts.skipped:,} of {counts.rows:,}.",
        f"Shares are of {harmless(str(base))}; a key point's count includes those under it.",
    ]
    if by_side:
        lines.append(f"Matched comments on each side: {harmless(sides_in_words(by_side[None]))}.")
    lines += filter(None, [harmless(stances_in_words(summary))])
    if changes := since_earlier_wave(summary):
        lines.append(
            _CHANGES + (" New points are left out of it." if any(p.is_new for p in summary.key_points) else "")
        )
    lines += filter(None, [obstacle(summary)])
    if audited := estimates(summary):
        lines.append(audit_in_words(audited.values(), len(summary.key_points)))
    checked = {id_: [estimate_in_words(found, weighted=bool(base.weight_column))] for id_, found in audited.items()}
    for side, roots in roots_by_side(summary.key_points).items():
        lines += ["", harmless(side).capitalize()] if side else [""]
        for branch, lead, below in _outline(roots):
            point = branch.key_point
            figures = f"{point.subtree_comments:>{width},} {shares[point.id]:>6}  "
            figures += _change(changes.get(point.id)) if changes else ""
            lines.append(figures + lead + _label(point, with_side=point.side != side))
            stem = "│ " if branch.children else "  "
            details = *checked.get(point.id, ()), *_details(point, by_side.get(point.id, ()))
            lines += (" " * len(figures) + below + stem + line for line in details)
    lines += (line for groups in groups_of(summary) for line in _differences(summary, groups))
    return "\n".join(lines)


def harmless(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would act on."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def _differences(summary: Result, groups: Groups) -> Iterator[str]:
    """The surest first. Of two groups, one is lower wherever the other is higher."""
    shares = compare(summary, groups)
    if (compared := len({share.group for share in shares})) < 2:
        return
    shown = ("higher",) if compared == 2 else ("higher", "lower")
    differing = [share for share in shares if share.difference in shown]
    surest = sorted(differing, key=lambda share: share.p_value)[:_SHOWN_DIFFERENCES]
    verdict = "these differ from the other groups" if differing else "no group differs from the others"
    yield f"\nBy {harmless(groups.column)}, {verdict} by more than chance{':' if differing else '.'}"
    for share in surest:
        figures = f"{percent(share.share)} in {share.group}, against {percent(share.rest_share)}"
        yield "  " + harmless(f"{summary.key_points[share.key_point_id].text}: {figures}")
    if more := len(differing) - len(surest):
        yield f"  and {more:,} more"


def _outline(branches: Sequence[Branch], indent: str | None = None) -> Iterator[tuple[Branch, str, str]]:
    """Each branch with what is drawn before its own line, and before the lines below it."""
    for branch in branches:
        joint, rail = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
        lead, below = ("", "") if indent is None else (indent + joint, indent + rail)
        yield branch, lead, below
        yield from _outline(branch.children, below)


def _change(change: Change | None) -> str:
    text = f"{100 * change.difference:+z6.1f} {change.direction}" if change else ""
    return f"{text:<13}"


def _label(point: KeyPoint, *, with_side: bool) -> str:
    tags = [point.side, *tags_of(point)] if with_side and point.side else tags_of(point)
    return harmless(point.text + "".join(f" [{tag}]" for tag in tags))


def _details(point: KeyPoint, by_side: Sequence[SideCount]) -> Iterator[str]:
    yield from map(harmless, filter(None, [sides_in_words(by_side), point.description]))
    if shown := [harmless(wording) for wording in point.other_wordings[:_SHOWN_WORDINGS]]:
        more = len(point.other_wordings) - len(shown)
        yield f"also: {'; '.join(shown)}" + (f" (and {more} more)" if more else "")
