"""The stage that turns a table into comments and their sentences. It needs no model."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import multimode

from kpa.coding.ratings import Ratings, read_ratings
from kpa.estimates.shares import check_weights
from kpa.frame.records import EMPTY, NON_ANSWER, Skipped, Span
from kpa.frame.result import Result, rows_set_aside
from kpa.frame.settings import Settings
from kpa.pipeline.columns import question_column
from kpa.pipeline.where import columns_of, select_rows
from kpa.summary.count_notes import COPIED_WORDS
from kpa.tables.cells import ERROR_CELL, is_error_cell
from kpa.tables.table import Table, fold, listed
from kpa.text.breaks import sentence_pieces
from kpa.text.headings import denies_heading, headed_sections, heading_of
from kpa.text.language import ENGLISH, has_much_foreign, main_language
from kpa.text.markup import clean_text
from kpa.text.non_answers import NonAnswers
from kpa.text.sampling import stable_sample
from kpa.text.sentences import sentence_spans
from kpa.text.surroundings import LABEL
from kpa.text.words import count_words, words_of

LANGUAGE_SAMPLE = 1000  # enough to leave a sample of answers when the non-answers are gone
# A text may be a form's placeholder when it fills so many rows, such a share of them, and so many times the next.
PLACEHOLDER_ROWS, PLACEHOLDER_SHARE, PLACEHOLDER_LEAD = 20, 0.1, 10
LOST_ROWS = 3  # of question marks; fewer may have been typed so

_WORDLESS = re.compile(r"[a-zA-Z]|\W*\d[\W\d]*")
_LOST_WORD = re.compile(r"(?<![\w?])\?{2,}")


@dataclass(frozen=True)
class Comments:
    texts: tuple[str, ...]  # of every row, skipped ones too
    columns: dict[str, list[str]]  # the user's other columns
    sentences: tuple[Span, ...]
    skipped: tuple[Skipped, ...]
    language: str
    row_sides: Sequence[str | None] | None  # as a column gives them
    notes: tuple[str, ...] = ()
    row_questions: Sequence[str] | None = None  # what each row answers; empty where a column of them has a gap
    ratings: Ratings | None = None  # how `row_sides` were read from the whole file
    heading: int = 0  # what the name of their column says of their side

    @property
    def count(self) -> int:
        return len(self.texts) - len(self.skipped)

    @cached_property
    def is_multilingual(self) -> bool:
        """Whether a model for English would miss much."""
        sample = stable_sample((self.texts[span.row] for span in self.sentences), LANGUAGE_SAMPLE)
        return self.language != ENGLISH or has_much_foreign(map(clean_text, sample))

    def sentence_texts(self) -> list[tuple[int, str]]:
        """Each sentence's row, and its text without markup, for the models and the key points."""
        return [(span.row, sentence_text(self.texts, span)) for span in self.sentences]

    def headings(self) -> list[int]:
        return headings_of(self.texts, self.sentences, self.heading)

    def rated(self, ratings: Ratings) -> "Comments":
        """With the sides and the notes of this reading, in place of any earlier one's."""
        notes = [note for note in self.notes if not (self.ratings and note in self.ratings.notes)]
        return replace(self, ratings=ratings, row_sides=ratings.sides, notes=(*notes, *ratings.notes))


def read_comments(table: Table, settings: Settings) -> Comments:
    """`settings` name the table's columns exactly."""
    columns = dict(table.columns)
    texts = tuple(columns.pop(str(settings.text_column)))
    selection = select_rows(table, settings.where)
    set_aside = {row: ERROR_CELL for row, text in enumerate(texts) if is_error_cell(text)} | selection.dropped
    comments = _comments(texts, columns, set_aside, settings)
    if column := settings.weight_column:
        check_weights(columns[column], column, [skip.row for skip in comments.skipped])
    notes = (*selection.notes, *_wordless_notes(comments), *(_placeholder_notes(comments) or _copy_notes(comments)))
    lost = _lost_notes([text for row, text in enumerate(texts) if row not in set_aside])
    comments = replace(comments, notes=(*notes, *lost))
    if (column := settings.side_column) and settings.sides != "never":
        # 0 to 6, chosen from 0 to 10, are no scale to 6. But "rating!=6" may well drop a code for "don't know".
        keeps_scale = fold(column) in columns_of([condition for condition in settings.where if "!=" not in condition])
        dropped = {row for row in selection.dropped if not (keeps_scale and columns[column][row][:1].isdigit())}
        values = ["" if row in dropped else cell for row, cell in enumerate(columns[column])]
        comments = comments.rated(read_ratings(values, column, settings.rating_scale))
    return comments


def part_of(comments: Comments, rows: Sequence[int], settings: Settings) -> Comments:
    """Some rows, numbered anew. They have their own language, and keep the sides that the whole file gave them."""
    reasons = {skip.row: skip.reason for skip in comments.skipped}
    part = _comments(
        tuple(comments.texts[row] for row in rows),
        {name: [cells[row] for row in rows] for name, cells in comments.columns.items()},
        {place: reasons[row] for place, row in enumerate(rows) if row in reasons},
        settings,
    )
    sides = comments.row_sides and [comments.row_sides[row] for row in rows]
    return replace(part, row_sides=sides, notes=comments.notes, ratings=comments.ratings)


def saved_comments(summary: Result) -> Comments:
    """As they were read for a summary, without splitting them again."""
    settings, set_aside = summary.settings, rows_set_aside(summary)
    language = _language(["" if row in set_aside else text for row, text in enumerate(summary.texts)], settings)
    questions = _row_questions(summary.columns, len(summary.texts), settings)
    sides = summary.row_sides or None
    read = Comments(summary.texts, summary.columns, summary.sentences, summary.skipped, language, sides, (), questions)
    return replace(read, heading=heading_of(settings.text_column or ""))


def sentence_text(texts: Sequence[str], span: Span) -> str:
    """Without markup."""
    return clean_text(texts[span.row][span.start : span.end])


def headings_of(texts: Sequence[str], sentences: Sequence[Span], above: int = 0) -> list[int]:
    """For each sentence, 1 if it stands under "Pros:", -1 under "Cons:", and otherwise the heading `above` all."""
    sections = cache(headed_sections)
    own = (sum(side for places, side in sections(texts[one.row]) if one.start in places) for one in sentences)
    return [
        side or (above if above and not denies_heading(texts[one.row]) else 0)
        for side, one in zip(own, sentences, strict=True)
    ]


def split_comments(
    texts: Sequence[str], language: str, own_non_answers: Sequence[str] = ()
) -> tuple[list[Span], list[Skipped]]:
    """The sentences of all rows, and the rows that have none."""

    @cache
    def non_answers(quoted: tuple[str, ...]) -> NonAnswers:
        """With the sentences of those that a comment has whole."""
        pieces = (own[start:end] for own in quoted for start, end in sentence_pieces(own, language))
        return NonAnswers([*own_non_answers, *pieces])

    plain = cache(lambda text: " ".join(words_of(text)))
    quoted = {text: tuple(own for own in own_non_answers if plain(own) in plain(text)) for text in set(texts)}
    spans = {text: sentence_spans(text, language, non_answers(own)) for text, own in quoted.items()}
    sentences = [Span(row, start, end) for row, text in enumerate(texts) for start, end in spans[text]]
    skipped = [
        Skipped(row, NON_ANSWER if clean_text(text).strip() else EMPTY)
        for row, text in enumerate(texts)
        if not spans[text]
    ]
    return sentences, skipped


def _comments(
    texts: tuple[str, ...], columns: dict[str, list[str]], set_aside: Mapping[int, str], settings: Settings
) -> Comments:
    """The rows `set_aside` are not read, and are skipped with the reasons given."""
    read = ["" if row in set_aside else text for row, text in enumerate(texts)]
    language = _language(read, settings)
    sentences, skipped = split_comments(read, language, settings.non_answer)
    skipped = [Skipped(skip.row, set_aside.get(skip.row, skip.reason)) for skip in skipped]
    questions = _row_questions(columns, len(texts), settings)
    comments = Comments(texts, columns, tuple(sentences), tuple(skipped), language, None, row_questions=questions)
    return replace(comments, heading=heading_of(settings.text_column or ""))


def _language(texts: Sequence[str], settings: Settings) -> str:
    non_answers, sample = NonAnswers(settings.non_answer), map(clean_text, stable_sample(texts, LANGUAGE_SAMPLE))
    return main_language(text for text in sample if text not in non_answers)


def column_of_questions(columns: Mapping[str, list[str]], settings: Settings) -> str | None:
    """The one among the other `columns` that gives each row a question of its own."""
    column = question_column(Table({**columns, str(settings.text_column): []}), settings.question)
    return None if column == settings.text_column else column


def _row_questions(columns: dict[str, list[str]], rows: int, settings: Settings) -> list[str] | None:
    if (column := column_of_questions(columns, settings)) is None:
        return [settings.question] * rows if settings.question else None
    return [" ".join(clean_text(cell).split()) for cell in columns[column]]


def _many(comments: Comments) -> float:
    """The number of like rows that is worth a note."""
    return max(PLACEHOLDER_ROWS, PLACEHOLDER_SHARE * comments.count)


def _wordless_notes(comments: Comments) -> list[str]:
    """They are mostly filler, but may be what was asked for: a price, a time, or the brand "X"."""
    skipped = (comments.texts[skip.row].strip() for skip in comments.skipped if skip.reason == NON_ANSWER)
    texts = list(filter(_WORDLESS.fullmatch, skipped))
    if len(texts) < _many(comments):
        return []
    return [
        f"{len(texts):,} rows hold only a number or a letter, such as {min(multimode(texts))[:80]!r}, "
        "and are skipped as non-answers. If they are answers, add a word to each in the file."
    ]


def _lost_notes(texts: Sequence[str]) -> list[str]:
    """A legacy encoding saves each letter that it lacks as "?". A single run of them is an ordinary non-answer."""
    lost = [text for text in texts if _LOST_WORD.findall(text)[1:] and text.count("?") > sum(map(str.isalnum, text))]
    if len(lost) < LOST_ROWS:
        return []
    return [
        f"{len(lost):,} rows are mostly question marks, such as {min(lost)[:80]!r}. Their letters were probably lost "
        "when the file was saved. Export it again from its source as UTF-8."
    ]


def _placeholder_notes(comments: Comments) -> list[str]:
    """No list knows every form's filler, but one text that swamps all others is worth a look."""
    counts = Counter(comments.texts[row].strip() for row in {span.row for span in comments.sentences})
    if len(counts) < 2:
        return []
    (text, most), (_, next_most) = counts.most_common(2)
    if most < max(_many(comments), PLACEHOLDER_LEAD * next_most):
        return []
    return [f"{most:,} comments say exactly {text[:80]!r}. If that is a placeholder, skip it with --non-answer."]


def _copy_notes(comments: Comments) -> list[str]:
    """A campaign's letter or a footer counts once for each copy, which a reader would take for agreement."""
    said = {(span.row, comments.texts[span.row][span.start : span.end]) for span in comments.sentences}
    least = _many(comments)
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
