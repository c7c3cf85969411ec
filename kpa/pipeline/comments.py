"""The stage that turns a table into comments and their sentences. It needs no model."""

from collections.abc import Sequence
from dataclasses import dataclass

from kpa.coding.ratings import read_sides
from kpa.frame.records import Skipped, Span
from kpa.frame.settings import Settings
from kpa.tables.table import Table
from kpa.text.language import main_language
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
        """Each sentence's row, and its text for the models."""
        return [(span.row, self.texts[span.row][span.start : span.end]) for span in self.sentences]


def read_comments(table: Table, settings: Settings) -> Comments:
    """`settings` name the table's columns exactly."""
    columns = dict(table.columns)
    texts = tuple(columns.pop(str(settings.text_column)))
    language = main_language(texts)
    sentences, skipped = split_comments(texts, language)
    row_sides = read_sides(columns[settings.side_column], settings.side_column) if settings.side_column else None
    return Comments(texts, columns, tuple(sentences), tuple(skipped), language, row_sides)


def split_comments(texts: Sequence[str], language: str) -> tuple[list[Span], list[Skipped]]:
    """The sentences of all rows, and the rows that have none."""
    sentences, skipped = [], []
    for row, text in enumerate(texts):
        if found := sentence_spans(text, language):
            sentences += [Span(row, start, end) for start, end in found]
        else:
            skipped.append(Skipped(row, "non-answer" if text.strip() else "empty"))
    return sentences, skipped
