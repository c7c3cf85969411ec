"""The stage that turns a table into comments and their sentences. It needs no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from kpa.coding.ratings import Ratings, read_ratings
from kpa.estimates.shares import check_weights
from kpa.frame.records import EMPTY, NON_ANSWER, Skipped, Span
from kpa.frame.result import Result, rows_set_aside
from kpa.frame.settings import Settings
from kpa.pipeline.columns import question_column
from kpa.pipeline.reading_notes import reading_notes
from kpa.pipeline.where import columns_of, select_rows
from kpa.tables.cells import ERROR_CELL, is_error_cell
from kpa.tables.table import Table, fold
from kpa.text.breaks import sentence_pieces
from kpa.text.headings import denies_heading, headed_sections, heading_of
from kpa.text.language import ENGLISH, MUCH, has_much_foreign, main_language
from kpa.text.markup import clean_text
from kpa.text.non_answers import NonAnswers
from kpa.text.sampling import stable_sample
from kpa.text.sentences import sentence_spans
from kpa.text.words import words_of

LANGUAGE_SAMPLE = 1000  # enough to leave a sample of answers when the non-answers are gone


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
        return self.language != ENGLISH or self.has_foreign(MUCH)

    def has_foreign(self, share: float) -> bool:
        return has_much_foreign(self._sample, share)

    @cached_property
    def _sample(self) -> list[str]:
        return list(map(clean_text, stable_sample((self.texts[span.row] for span in self.sentences), LANGUAGE_SAMPLE)))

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
    read = {row: text for row, text in enumerate(texts) if row not in set_aside}
    notes = reading_notes(read, comments.sentences, settings.non_answer)
    comments = replace(comments, notes=(*selection.notes, *notes))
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
    notes = tuple(f"In the whole file: {note}" for note in comments.notes)
    return replace(part, row_sides=sides, notes=notes, ratings=comments.ratings)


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
