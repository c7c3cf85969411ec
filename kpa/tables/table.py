"""A user's table as columns of text, and finding a column in it."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from textwrap import shorten

from kpa.errors import KpaError
from kpa.tables.advice import by_flag
from kpa.tables.prose import has_phrases, has_sentences, is_open, is_prose, is_varied, is_worded

logger = logging.getLogger(__name__)

PLAIN_COLUMN = "text"  # the one column of a file that names none
USUAL_TEXT_NAMES = frozenset(
    name + plural for name in ("answer", "comment", "feedback", "response", "review", "text") for plural in ("", "s")
)

_SHOWN_VALUES = 10
_SAMPLE_CELLS = 2000
_SCALE_POINTS = 5
_SHOWN_QUESTION = 60  # characters of it in a message
_JSON_LIST = re.compile(r'\[(\{".*\}|\[".*\]|".*")\]')
_IS_QUESTION = re.compile(r"[?？؟]|^(?:what|how|why) .*\b(?:you|your|we|our)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """Columns of equal length. Every cell is the text that the user wrote; a missing one is empty."""

    columns: dict[str, list[str]]
    questions: dict[str, str] = field(default_factory=dict)  # by column, where the file words them beside the names
    row_numbers: Sequence[int] = field(default=(), compare=False)  # as a spreadsheet shows them, where that is known

    def find(self, name: str) -> str:
        """The real name of a column, whatever the case and spacing of `name`, which may also be its question."""
        if name in self.columns:
            return name
        found = [column for column in self.columns if fold(column) == fold(name)]
        found = found or [column for column, question in self.questions.items() if fold(question) == fold(name)]
        if not found:
            raise KpaError(f"There is no column {name!r}. The columns are: {self._described(self.columns)}.")
        if len(found) > 1:
            raise KpaError(f"{name!r} could be any of the columns {listed(found)}. Spell it exactly.")
        return found[0]

    def question(self, column: str) -> str | None:
        """What a column answers, if the file says so or the column's name is itself a question."""
        return self.questions.get(column) or as_question(column)

    def open_columns(self) -> list[str]:
        """The columns that hold answers in people's own words, in the file's order."""
        samples = {column: _sample(cells) for column, cells in self.columns.items()}
        return [
            column
            for column, cells in samples.items()
            if is_open(cells) or (fold(column) in USUAL_TEXT_NAMES and _has_letters(cells))
        ]

    def text_column(self, name: str | None = None) -> str:
        """The column of comments: the one named, or else the likeliest, with a warning if another holds words."""
        column = self.likeliest_column() if name is None else self.find(name)
        self.check_flat(column)
        others = (_sample(cells) for other, cells in self.columns.items() if other != column)
        if name is None and fold(column) not in USUAL_TEXT_NAMES and any(map(is_worded, others)):
            logger.warning(
                "The comments are taken from the column %s. If that is wrong, name another with --text-column.",
                self._described([column]),
            )
        return column

    def check_flat(self, column: str) -> None:
        """Refuse as comments a column whose cells are JSON lists."""
        cells = [cell for cell in _sample(self.columns[column]) if cell != "[]"]
        if sum(bool(_JSON_LIST.fullmatch(cell)) for cell in cells) > len(cells) / 2:
            raise KpaError(
                f"Each cell of {column!r} holds a list, not a comment. Give each comment a record of its own, "
                "as pandas.json_normalize does with record_path."
            )

    def likeliest_column(self) -> str:
        """The only column that plausibly holds the comments."""
        candidates = (
            self.open_columns()
            or [column for column in self.columns if fold(column) in USUAL_TEXT_NAMES]
            or [column for column, cells in self.columns.items() if is_prose(_sample(cells))]
            or list(self.columns)
        )
        candidates = self._short_answers(candidates) or candidates
        if len(candidates) > 1:
            way_out = by_flag("Name one with --text-column.", "Keep only one of them.")
            raise KpaError(f"The comments could be in any of the columns {self._described(candidates)}. {way_out}")
        return candidates[0]

    def _short_answers(self, rivals: list[str]) -> list[str]:
        """The columns of short answers that beat `rivals`, if those are all just names or repeated labels."""
        labels = _SCALE_POINTS
        for rival in rivals:
            cells = _sample(self.columns[rival])
            if fold(rival) in USUAL_TEXT_NAMES or has_sentences(cells) or (has_phrases(cells) and is_varied(cells)):
                return []
            labels = max(labels, len(set(cells)) if has_phrases(cells) else 0)
        samples = {column: _sample(cells) for column, cells in self.columns.items()}
        answers = [column for column, cells in samples.items() if is_worded(cells) and has_phrases(cells)]
        return [column for column in answers if len(set(samples[column])) > labels]

    def _described(self, columns: Iterable[str]) -> str:
        asked = {column: shorten(self.questions.get(column, column), _SHOWN_QUESTION) for column in columns}
        return ", ".join(
            repr(column) + (f" ({question})" if self.questions.get(column, column) != column else "")
            for column, question in asked.items()
        )


def as_question(name: str) -> str | None:
    """A column's name, if that is itself a question."""
    return " ".join(name.split()) if _IS_QUESTION.search(name) else None


def fold(name: str) -> str:
    """What is left of a name when case, spacing and Unicode form are ignored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each one that repeats an earlier one."""
    unique: dict[str, None] = {}
    for name in names:
        free, number = name, 1
        while free in unique:
            number += 1
            free = f"{name} ({number})"
        unique[free] = None
    return list(unique)


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))


def some_of(cells: Iterable[str]) -> str:
    distinct = sorted({cell[:40] for cell in cells})
    return listed(distinct[:_SHOWN_VALUES]) + ", ..." * (len(distinct) > _SHOWN_VALUES)


def _sample(cells: list[str]) -> list[str]:
    filled = [cell for cell in cells if cell.strip()]
    return filled[:: len(filled) // _SAMPLE_CELLS + 1]


def _has_letters(cells: list[str]) -> bool:
    """In more than the odd "N/A" among numbers."""
    lettered = [cell for cell in cells if any(map(str.isalpha, cell))]
    return len(set(lettered)) > 3 or len(lettered) > len(cells) / 10
