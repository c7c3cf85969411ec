"""What the user should know about the rows that were skipped, and about those that perhaps should have been."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import multimode

from kpa.frame.records import Span
from kpa.summary.count_notes import COPIED_WORDS
from kpa.tables.table import fold, listed
from kpa.text.markup import clean_text
from kpa.text.surroundings import LABEL
from kpa.text.words import count_words

# A text may be a form's placeholder when it fills so many rows, such a share of them, and so many times the next.
PLACEHOLDER_ROWS, PLACEHOLDER_SHARE, PLACEHOLDER_LEAD = 20, 0.1, 10
LOST_ROWS = 3  # of question marks; fewer may have been typed so

_WORDLESS = re.compile(r"[a-zA-Z]|\W*\d[\W\d]*")
_LOST_WORD = re.compile(r"(?<![\w?])\?{2,}")

Said = Collection[tuple[int, str]]  # texts, each with its row


def reading_notes(texts: Mapping[int, str], sentences: Sequence[Span], non_answers: Sequence[str]) -> list[str]:
    """`texts` are those of the rows that were read, and `non_answers` the user's own."""
    said = {(span.row, texts[span.row][span.start : span.end]) for span in sentences}
    answers = {row: texts[row].strip() for row, _ in said}
    many = max(PLACEHOLDER_ROWS, PLACEHOLDER_SHARE * len(answers))  # like rows, to be worth a note
    return [
        *_wordless_notes([text.strip() for row, text in texts.items() if row not in answers], many),
        *(_placeholder_notes(answers.values(), many) or _copy_notes(said, many)),
        *_lost_notes(texts.values()),
        *_idle_notes(texts.items(), said, non_answers),
    ]


def _wordless_notes(skipped: Iterable[str], many: float) -> list[str]:
    """They are mostly filler, but may be what was asked for: a price, a time, or the brand "X"."""
    texts = list(filter(_WORDLESS.fullmatch, skipped))
    if len(texts) < many:
        return []
    return [
        f"{len(texts):,} rows hold only a number or a letter, such as {min(multimode(texts))[:80]!r}, "
        "and are skipped as non-answers. If they are answers, add a word to each in the file."
    ]


def _lost_notes(texts: Iterable[str]) -> list[str]:
    """A legacy encoding saves each letter that it lacks as "?". A single run of them is an ordinary non-answer."""
    lost = [text for text in texts if _LOST_WORD.findall(text)[1:] and text.count("?") > sum(map(str.isalnum, text))]
    if len(lost) < LOST_ROWS:
        return []
    return [
        f"{len(lost):,} rows are mostly question marks, such as {min(lost)[:80]!r}. Their letters were probably lost "
        "when the file was saved. Export it again from its source as UTF-8."
    ]


def _idle_notes(texts: Said, sentences: Said, non_answers: Sequence[str]) -> list[str]:
    """Of those that are read in every comment that has them. A single word is often in a sentence by chance."""
    if not (phrases := [own for own in non_answers if count_words(own) > 1]):
        return []
    whole, read = ([(row, fold(clean_text(text))) for row, text in own] for own in (texts, sentences))

    def is_idle(phrase: str) -> bool:
        having, reading = ({row for row, text in own if phrase in text} for own in (whole, read))
        return bool(having) and having == reading

    return [
        f"Nothing was skipped for --non-answer {own!r}, which is only a part of its sentences. "
        "Give those whole, or a label with its colon."
        for own in phrases
        if is_idle(fold(own))
    ]


def _placeholder_notes(answers: Iterable[str], many: float) -> list[str]:
    """No list knows every form's filler, but one text that swamps all others is worth a look."""
    if len(counts := Counter(answers)) < 2:
        return []
    (text, most), (_, next_most) = counts.most_common(2)
    if most < max(many, PLACEHOLDER_LEAD * next_most):
        return []
    return [f"{most:,} comments say exactly {text[:80]!r}. If that is a placeholder, skip it with --non-answer."]


def _copy_notes(said: Said, least: float) -> list[str]:
    """A campaign's letter or a footer counts once for each copy, which a reader would take for agreement."""
    counts = Counter(text for _, text in said)
    copied = [(times, text) for text, times in counts.items() if times >= least and count_words(text) >= COPIED_WORDS]
    notes = [
        f"{times:,} comments share the words {text[:80]!r}, as copies of one text would. Each copy counts. "
        "If that is a footer, give its sentences to --non-answer."
        for times, text in sorted(one for one in copied if not one[1].endswith("?"))[-1:]
    ]
    if quoted := sorted(text for _, text in copied if text.endswith("?")):
        notes.append(
            f"Many comments quote {listed(quoted)}, and a quoted question counts as its writer's words. "
            "To leave them unread, give each to --non-answer."
        )
    labelled = {(row, found[0]) for row, text in said if (found := LABEL.match(text))}
    if headings := sorted(label for label, times in Counter(label for _, label in labelled).items() if times >= least):
        notes.append(
            f"Many comments have {listed(headings)}. If those are a template's, and name no subject, "
            "give each to --non-answer."
        )
    return notes
