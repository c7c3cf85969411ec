"""What the page and the terminal say beside a key point."""

from kpa.estimates.changes import Change
from kpa.estimates.shares import percent
from kpa.frame.records import THEME, KeyPoint


def tags_of(point: KeyPoint) -> list[str]:
    return [tag for tag, applies in {"theme": point.kind == THEME, "new": point.is_new}.items() if applies]


def change_in_words(change: Change, start: str = "", end: str = "") -> str:
    """`start` and `end` name the two periods."""
    earlier, later = (
        percent(share) + (f" in {name}" if name else "")
        for share, name in ((change.earlier, start), (change.later, end))
    )
    if change.direction:
        return f"{change.direction.capitalize()} from {earlier} to {later}"
    return f"From {earlier} to {later}, within chance"
