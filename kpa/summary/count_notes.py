"""Notes that depend on the counts, and keeping them true when a summary is counted again."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kpa.coding.heads import Head
from kpa.estimates.changes import unmatched_since_earlier_wave
from kpa.frame.records import NON_ANSWER, KeyPoint, wording_of
from kpa.frame.result import AnyResult, Result
from kpa.text.non_answers import NonAnswers
from kpa.text.words import count_words

ALMOST_NOTHING = 0.001  # of the comments; or none at all
# A judge is first asked about the matcher's best sentences, and doubts a key point if it grants less of those.
LEADING_ANSWERS, DOUBT = 8, 0.2
SURE = 0.9  # a judge's answer that leaves no doubt
NAMED = 5
LEAST_COPIES, COPIED_WORDS = 5, 8  # so many people don't hit on a sentence this long by chance

_CATCH_ALL = re.compile(r"(?:all )?(?:others?|misc|miscellaneous)(?: (?:answers|comments|mentions|reasons))?\W*", re.I)


def with_notes_renewed(summary: AnyResult, before: Result, notes_on: Callable[[Result], Iterable[str]]) -> AnyResult:
    """With the notes on it in place of those on what it was `before`. Any others stay."""
    outdated = set(notes_on(before))
    kept = [note for note in summary.notes if note not in outdated]
    return replace(summary, notes=tuple(dict.fromkeys([*kept, *notes_on(summary)])))


def notes_on_counts(result: Result) -> Iterator[str]:
    supplied = [point for point in result.key_points if point.source_row is None]
    non_answers = NonAnswers(result.settings.non_answer)
    skipped = sum(skip.reason == NON_ANSWER for skip in result.skipped)
    silent = [point for point in supplied if skipped and wording_of(point) in non_answers]
    if silent:
        yield (
            f"The count of {named(silent)} may be too low, since a comment that says only that is a non-answer. "
            f"unmatched.csv lists the {skipped:,} rows that are skipped as such."
        )
    parents = {point.parent_id for point in result.key_points}
    bare = (point for point in supplied if not (point.description or point.examples or point.id in parents))
    others = [point for point in bare if _CATCH_ALL.fullmatch(wording_of(point))]
    if others:
        yield (
            f"The count of {named(others)} means little, since a label is matched by its words. "
            "The comments that fit no key point are in unmatched.csv."
        )
    absent = set(result.coding.stances).difference(result.sentence_sides)
    supplied = [point for point in supplied if point not in silent + others and point.side not in absent]
    few = ALMOST_NOTHING * result.counts.comments
    rare = [point for point in supplied if point.subtree_comments <= few]
    if rare:
        yield (
            f"Almost no comment matches {named(rare)}. If people do say so, add a description or examples in their "
            "words, or try --strictness loose."
        )
    matched = {(m.key_point_id, result.texts[m.row][m.start : m.end], m.row) for m in result.matches}
    copies = Counter((id, text) for id, text, _ in matched)
    said = Counter(id for id, _ in copies)
    heads = {point: result.coding.heads.get(point.code, ()) for point in supplied if point not in rare}
    if doubted := [point for point, own in heads.items() if all(_is_doubted(head, said[point.id]) for head in own)]:
        yield (
            f"The judge refused most of the sentences closest to {named(doubted)}, so the count is unsure. "
            "Read its matches, and add a description or examples that say what belongs."
        )
    yield from _on_copies(result.key_points, copies)
    if (change := unmatched_since_earlier_wave(result)) and change.direction == "rose":
        yield (
            f"{change.later:.0%} of these comments match no key point, against {change.earlier:.0%} in the earlier "
            "wave, so they may raise something new. Read unmatched.csv, or look for new key points with --extend."
        )


def _on_copies(points: Sequence[KeyPoint], copies: Counter[tuple[int, str]]) -> Iterator[str]:
    """A campaign's letter may be a small part of the file, and yet most of a count."""
    copied = sorted(
        (times, id, text)
        for (id, text), times in copies.items()
        if times >= LEAST_COPIES and 2 * times > points[id].comments and count_words(text) >= COPIED_WORDS
    )
    if found := {points[id]: (text, times) for times, id, text in copied}:
        point, (text, times) = max(found.items(), key=lambda item: item[1][1])
        yield (
            f"The count of {named(list(found))} is mostly copies of one sentence: {times:,} of the {point.comments:,} "
            f"comments of {point.text!r} say {text[:80]!r}. Check that such a sentence makes the point."
        )


def _is_doubted(head: Head, matched: int) -> bool:
    """Not if the judge granted as many sentences as are `matched`, as when all are copies of one."""
    values = np.array([answer.value for answer in head.judged_answers])
    is_refused = len(values) >= LEADING_ANSWERS and values[:LEADING_ANSWERS].mean() < DOUBT
    return bool(is_refused and not 0 < matched <= (values > SURE).sum())


def named(points: Sequence[KeyPoint]) -> str:
    more = f" and {len(points) - NAMED} more" if len(points) > NAMED else ""
    return ", ".join(repr(point.text) for point in points[:NAMED]) + more
