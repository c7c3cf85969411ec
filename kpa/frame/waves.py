"""What an earlier summary counted, in the terms of the frame as it is now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

from kpa.frame.decisions import comment_key
from kpa.frame.editing import Entry
from kpa.frame.records import Skipped, Wave
from kpa.frame.result import Result, rows_without_audit

MENDED = 0.02  # of the comments, that may be corrected or skipped in a recount


def continued_wave(wave: Wave | None, entries: Sequence[Entry]) -> Wave | None:
    """What the `entries` go on counting of it, by their present codes."""
    if wave is None:
        return None
    continued = {
        entry.point.code: tuple(sorted({row for code in entry.continues for row in wave.rows[code]}))
        for entry in entries
        if entry.continues and wave.rows.keys() >= set(entry.continues)
    }
    return replace(wave, rows=continued) if continued else None


def as_wave(saved: Result, weights: Sequence[float]) -> Wave:
    rows = {point.code: tuple(own) for point, own in zip(saved.key_points, rows_without_audit(saved), strict=True)}
    return Wave(rows, tuple(weights), saved.threshold, digest_of(saved))


def digest_of(summary: Result) -> str:
    """Equal for the same comments in any order."""
    keys = sorted(map(comment_key, comments_of(summary.texts, summary.skipped).elements()))
    return blake2b("\n".join(keys).encode(), digest_size=16).hexdigest()


def are_the_same_comments(first: Counter[str], second: Counter[str]) -> bool:
    """But for a few."""
    return first == second or _has_nearly_all(first & second, max(first.total(), second.total()))


def is_a_part(part: Counter[str], whole: Counter[str]) -> bool:
    """As one shop's comments are of its chain's."""
    is_inside = _has_nearly_all(part & whole, part.total()) and 2 * len(whole) >= whole.total()
    return bool(part) and is_inside and not are_the_same_comments(part, whole)


def overlap(first: Counter[str], second: Counter[str]) -> int:
    """The comments that both have, if those are most of either. Stock answers prove nothing, so each counts once."""
    shared = first & second
    return shared.total() if 2 * len(shared) > min(first.total(), second.total()) else 0


def comments_of(texts: Sequence[str], skipped: Sequence[Skipped]) -> Counter[str]:
    """Equal for the same comments in any order."""
    return Counter(texts) - Counter(texts[skip.row] for skip in skipped)


def _has_nearly_all(shared: Counter[str], size: int) -> bool:
    """Where most answers are stock ones, two waves can be that alike, so that proves nothing."""
    return shared.total() >= (1 - MENDED) * size and 2 * len(shared) >= size
