"""A summary as a tree of plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from kpa.estimates.shares import Population, percent
from kpa.frame.result import Result, subtree_rows
from kpa.frame.tree import Branch, roots_by_side

_SHOWN_WORDINGS = 2
# Escape codes and overrides of direction would let a comment redraw the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(summary: Result) -> str:
    """The counts, then each side's trees with the largest first. Notes are left to the caller."""
    counts, base = summary.counts, Population.of(summary)
    shares = [percent(base.share(rows)) for rows in subtree_rows(summary)]
    matched = percent(base.share({match.row for match in summary.matches}))
    width = len(f"{counts.comments:,}")
    lines = [
        f"{len(summary.key_points)} key points match {counts.matched_comments:,} comments ({matched}). "
        f"Rows skipped: {counts.skipped:,} of {counts.rows:,}.",
        f"Shares are of {harmless(str(base))}; a key point's count includes those under it.",
    ]
    for side, roots in roots_by_side(summary.key_points).items():
        lines += ["", harmless(side).capitalize()] if side else [""]
        for branch, lead, below in _outline(roots):
            point = branch.key_point
            figures = f"{point.subtree_comments:>{width},} {shares[point.id]:>6}  "
            lines.append(figures + lead + harmless(point.text))
            if point.other_wordings:
                stem = "│ " if branch.children else "  "
                lines.append(" " * len(figures) + below + stem + _also(point.other_wordings))
    return "\n".join(lines)


def harmless(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would act on."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def _outline(branches: Sequence[Branch], indent: str | None = None) -> Iterator[tuple[Branch, str, str]]:
    """Each branch with what is drawn before its own line, and before the lines below it."""
    for branch in branches:
        joint, rail = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
        lead, below = ("", "") if indent is None else (indent + joint, indent + rail)
        yield branch, lead, below
        yield from _outline(branch.children, below)


def _also(wordings: Sequence[str]) -> str:
    more = len(wordings) - _SHOWN_WORDINGS
    shown = "; ".join(map(harmless, wordings[:_SHOWN_WORDINGS]))
    return f"also: {shown}" + (f" (and {more} more)" if more > 0 else "")
