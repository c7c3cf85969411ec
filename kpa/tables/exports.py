"""The headers of several rows that survey tools write."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kpa.tables.rows import MAX_TITLE_ROWS, SAMPLE_ROWS, Row, likeness_to_data
from kpa.tables.table import fold

_IMPORT_ID = re.compile(r"""\s*\{["']ImportId["']""")
_QUALTRICS_DETAILS = frozenset({"startdate", "enddate", "recordeddate", "responseid"})
_QUALTRICS_QUESTION = re.compile(r"Q\d[\w.#]*")
_OPEN_ANSWER = "open-ended response"
_WHOLE_QUESTION = frozenset({"", "response", _OPEN_ANSWER})  # SurveyMonkey's second row, where it names no option


class Header(NamedTuple):
    """The rows that a header takes up, and for each column its name and, if the file gives it, its question."""

    rows: Sequence[Row]
    names: Sequence[str]
    questions: Sequence[str] = ()
    is_guess: bool = False  # whether its last row could be somebody's answers


def export_header(rows: Sequence[Row]) -> Header | None:
    """The header of a file from Qualtrics or SurveyMonkey; None for any other."""
    for start, first in enumerate(rows[: min(MAX_TITLE_ROWS + 1, len(rows) - 1)]):
        if any(len(title.filled()) >= len(first.filled()) for title in rows[:start]):
            continue
        second, *below = rows[start + 1 : start + SAMPLE_ROWS]
        if header := _qualtrics(first, second, below):
            return header
        if _is_survey_monkey(first, second, below):
            return _survey_monkey(first, second)
    return None


def _qualtrics(names: Row, questions: Row, below: list[Row]) -> Header | None:
    """Names, then questions, then import ids. Its workbooks lack the ids, and users delete either row."""
    if _holds_import_ids(questions):
        return Header([names, questions], names.cells)
    if below and _holds_import_ids(below[0]) and below[0].filled() <= names.filled():
        return Header([names, questions, below[0]], names.cells, questions.cells)
    if (is_sure := _spells_out_details(names, questions)) or _words_the_questions(names, questions, below):
        return Header([names, questions], names.cells, questions.cells, not is_sure)
    return None


def _holds_import_ids(row: Row) -> bool:
    return bool(row.filled()) and all(_IMPORT_ID.match(row.cells[place]) for place in row.filled())


def _spells_out_details(names: Row, questions: Row) -> bool:
    """`Start Date` below `StartDate`; or, in the legacy format, `ResponseID` below `V1`."""
    pairs = zip(names.cells, questions.cells, strict=False)
    return any(
        _letters(label) in _QUALTRICS_DETAILS and _letters(name) in (_letters(label), "v1") for name, label in pairs
    )


def _words_the_questions(names: Row, questions: Row, below: list[Row]) -> bool:
    """Questions below names such as `Q1`, in a row that is unlike those below it."""
    asked = [place for place, name in enumerate(names.cells) if _QUALTRICS_QUESTION.fullmatch(name.strip())]
    return (
        any(questions.cell(place).rstrip().endswith("?") for place in asked)
        and all(" " in questions.cell(place).strip() for place in asked)
        and likeness_to_data(questions, below) <= -max(2, len(questions.filled()) / 2)
    )


def _is_survey_monkey(questions: Row, options: Row, below: list[Row]) -> bool:
    """Its second row marks the open questions, or has names for options and nothing below the respondent's id."""
    if options.holds(_OPEN_ANSWER) and not any(row.holds(_OPEN_ANSWER) for row in below):
        return likeness_to_data(questions, below) <= 0
    ids = {place for place, name in enumerate(questions.cells) if _letters(name) == "respondentid"}
    return bool(ids - options.filled()) and (bool(options.filled() - questions.filled()) or options.holds("response"))


def _survey_monkey(questions: Row, options: Row) -> Header:
    """A question stands above the first of its columns, and the second row names their options."""
    names, asked, question = [], [], ""
    for place in range(max(questions.filled() | options.filled()) + 1):
        own, option = (" ".join(row.cell(place).split()) for row in (questions, options))
        question = own or (question if option else "")
        names.append(question if fold(option) in _WHOLE_QUESTION or option == own else f"{question} - {option}")
        asked.append(names[-1] if option else "")
    return Header([questions, options], [name.removeprefix(" - ") for name in names], asked)


def _letters(name: str) -> str:
    return re.sub(r"[\s_]", "", name[:40]).casefold()
