"""The stage that turns a table into comments and their sentences. It needs no model."""

from collections.abc import Sequence
from dataclasses import dataclass

from kpa.coding.ratings import read_sides
from kpa.frame.records import Skipped, Span
from kpa.frame.settings import Settings
from kpa.tables.table import Table
from kpa.text.language import main_language
from kpa.text.markup import clean_text
from kpa.text.non_answers import NonAnswers
from kpa.text.sampling import stable_sample
from kpa.text.sentences import sentence_spans


@dataclass(frozen=True)
class Comments:
    texts: tuple[str, ...]  # of every row, skipped ones too
    columns: dict[str, list[str]]  # the user's other columns
    sentences: tuple[Span, ...]
    skipped: tuple[Skipped, ...]
    language: str
    row_sides: Sequence[str | None] | None  # as a column gives them
    notes: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return len(self.texts) - len(self.skipped)

    def sentence_texts(self) -> list[tuple[int, str]]:
        """Each sentence's row, and its text without markup, for the models and the key points."""
        return [(span.row, clean_text(self.texts[span.row][span.start : span.end])) for span in self.sentences]


def read_comments(table: Table, settings: Settings) -> Comments:
    """`settings` name the table's columns exactly."""
    columns = dict(table.columns)
    texts = tuple(columns.pop(str(settings.text_column)))
    non_answers = NonAnswers(settings.non_answer)
    language = main_language(text for text in map(clean_text, stable_sample(texts, 5000)) if text not in non_answers)
    sentences, skipped = split_comments(texts, language, settings.non_answer)
    row_sides = read_sides(columns[settings.side_column], settings.side_column) if settings.side_column else None
    return Comments(texts, columns, tuple(sentences), tuple(skipped), language, row_sides)


def split_comments(
    texts: Sequence[str], language: str, own_non_answers: Sequence[str] = ()
) -> tuple[list[Span], list[Skipped]]:
    """The sentences of all rows, and the rows that have none."""
    non_answers = NonAnswers(own_non_answers)
    spans = {text: sentence_spans(text, language, non_answers) for text in set(texts)}
    sentences = [Span(row, start, end) for row, text in enumerate(texts) for start, end in spans[text]]
    skipped = [
        Skipped(row, "non-answer" if clean_text(text).strip() else "empty")
        for row, text in enumerate(texts)
        if not spans[text]
    ]
    return sentences, skipped
