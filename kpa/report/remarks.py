"""What the page and the terminal say beside a key point."""

from collections import Counter
from collections.abc import Collection, Iterable

from kpa.estimates.audited_groups import LEAST_AUDITED
from kpa.estimates.audits import Estimate
from kpa.estimates.changes import Change
from kpa.estimates.comparison import GroupShare
from kpa.estimates.shares import NUDGE, percent
from kpa.estimates.side_counts import SideCount
from kpa.estimates.significance import CONFIDENCE
from kpa.frame.records import THEME, KeyPoint
from kpa.frame.result import Result, rows_set_aside


def tags_of(point: KeyPoint) -> list[str]:
    return [tag for tag, applies in {"theme": point.kind == THEME, "new": point.is_new}.items() if applies]


def sides_in_words(counts: Iterable[SideCount]) -> str:
    return ", ".join(f"{count.comments:,} {count.side} ({percent(count.share)})" for count in counts)


def stances_in_words(summary: Result) -> str:
    """The vote itself, for which a reader might take the totals of the matched comments."""
    if not summary.coding.has_stances:
        return ""
    dropped = rows_set_aside(summary)
    rows = Counter(side or "" for row, side in enumerate(summary.row_sides) if row not in dropped)
    tally = ", ".join(f"{rows[side]:,} {side or 'with no stance'}" for side in sorted(rows, reverse=True))
    unweighted = ", without weights" if summary.settings.weight_column else ""
    return f"All rows, matched or not{unweighted}: {tally}." if any(rows) else ""


def change_in_words(change: Change, start: str = "", end: str = "") -> str:
    """`start` and `end` name the two periods."""
    earlier, later = (
        percent(share) + (f" in {name}" if name else "")
        for share, name in ((change.earlier, start), (change.later, end))
    )
    if change.direction:
        return f"{change.direction.capitalize()} from {earlier} to {later}"
    return f"From {earlier} to {later}, within chance"


def estimate_in_words(found: Estimate, *, weighted: bool) -> str:
    about, low, high = (f"{one + NUDGE:,.0f}" for one in (found.estimate, found.estimate_low, found.estimate_high))
    if found.is_rough and low != high:
        return f"Audit: {low} to {high}, too few audited to say more"
    parts = [f"Audit: about {about} ({low} to {high})"]
    if weighted:
        low, high = percent(found.estimate_share_low), percent(found.estimate_share_high)
        parts.append(f"weighted {percent(found.estimate_share)} ({low} to {high})")
    parts += [f"{name} {value:.0%}" for name in ("precision", "recall") if (value := getattr(found, name)) is not None]
    return ", ".join(parts)


def audit_in_words(estimates: Collection[Estimate], key_points: int) -> str:
    """How far the counts can be trusted."""
    if not estimates:
        return "These counts are unchecked: a model made them, and no audit has measured its errors."
    least, most = min(found.audited for found in estimates), max(found.audited for found in estimates)
    size = f"{most:,}" if least == most else f"{least:,} to {most:,}"
    rest = f" It does not cover {key_points - len(estimates)} of the key points." if len(estimates) < key_points else ""
    return f"An audit of {size} random comments estimates each true count, with a {CONFIDENCE:.0%} interval.{rest}"


def basis_in_words(shares: Iterable[GroupShare]) -> str:
    """Whether a comparison of an audited summary uses the audit."""
    bases = {share.basis for share in shares}
    needed = f"{LEAST_AUDITED} audited comments in every group"
    if "audit" not in bases:
        return f"These shares do not use the audit, which would take {needed}."
    used = "The audit corrects these shares, and their intervals allow for the model's errors"
    return used + (f", except for key points with fewer than {needed}." if "model" in bases else ".")
