"""Finding the columns that the settings name, and those that they leave open."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from kpa.coding.ratings import AGREEMENT, FOR_AND_AGAINST, find_side_column, read_ratings
from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.errors import KpaError
from kpa.estimates.groups import with_compared_columns
from kpa.frame.settings import Settings, flag_of
from kpa.tables.table import Table, fold
from kpa.text.markup import clean_text
from kpa.text.words import words_of

logger = logging.getLogger(__name__)

_COLUMN_SETTINGS = ("side_column", "weight_column", "coded_column")
_UNUSED_STANCES = (
    "If column %r holds the stances that the comments argue for, give it as --side-column. "
    "Otherwise a key point may count opposite views together."
)
_UNUSED_RATINGS = "If the comments explain the ratings in column %r, give it as --side-column: it helps to tell sides."
MOST_LEVELS = 12  # of a closed question


def text_columns(table: Table, names: Sequence[str], settings: Settings) -> list[str]:
    """Those named; or else every open question of a survey export; or else the one column of comments."""
    if names:
        return list(dict.fromkeys(map(table.text_column, names)))
    taken = question_column(table, settings.question), settings.coded_column and table.find(settings.coded_column)
    rest = Table({name: cells for name, cells in table.columns.items() if name not in taken}, table.questions)
    asked = [column for column in rest.open_columns() if column in table.questions] if table.questions else []
    return asked if len(asked) > 1 else [rest.text_column()]


def for_column(settings: Settings, table: Table, text_column: str) -> Settings:
    """The settings for one column of comments, with each column's real name, and the question if the file has it."""
    if settings.side_column is None and settings.sides != "never":
        others = Table({name: cells for name, cells in table.columns.items() if name != text_column})
        settings = replace(settings, side_column=find_side_column(others, settings.rating_scale))
        if settings.rating_scale and settings.side_column is None:
            raise KpaError("--rating-scale needs a column of ratings. Name it with --side-column.")
    for name in _COLUMN_SETTINGS:
        if (asked := getattr(settings, name)) is not None:
            if (column := table.find(asked)) == text_column:
                raise KpaError(f"{column!r} holds the comments. Name another column for {flag_of(name)}.")
            settings = replace(settings, **{name: column})  # type: ignore[arg-type]
    in_file = " ".join(clean_text(table.question(text_column) or "").split())
    question = question_column(table, settings.question) or settings.question or in_file or None
    return with_compared_columns(replace(settings, text_column=text_column, question=question), table)


def warn_of_unused_sides(table: Table, text_columns: Collection[str], settings: Settings) -> None:
    """Without its stances, a key point may count both those who argue for a thing and those who argue against it.

    Any closed question may be answered with a yes or a "Good", so those are sides only right before the comments.
    Bare numbers may be anything.
    """
    if settings.side_column or settings.sides == "never" or settings.key_points:
        return
    used = {*text_columns, *settings.compared_columns}
    for column, following in zip_longest(table.columns, list(table.columns)[1:]):
        if column in used or len(set(cells := table.columns[column])) > MOST_LEVELS:
            continue
        is_next = following in text_columns
        pairs = (*FOR_AND_AGAINST, AGREEMENT, {"yes", "no"}) if is_next else FOR_AND_AGAINST
        with suppress(KpaError):
            sides = read_ratings(cells, column).side_of
            if any(map(set(sides.values()).issuperset, pairs)):
                logger.warning(_UNUSED_STANCES, column)
                return
            if is_next and {side for cell, side in sides.items() if words_of(cell)} >= {POSITIVE, NEGATIVE}:
                logger.warning(_UNUSED_RATINGS, column)


def question_column(table: Table, question: str | None) -> str | None:
    """The column that `--question` names. A name that is itself a question stands above answers, and is just text."""
    if question is None or len(table.columns) == 1:
        return None
    named = [column for column in table.columns if fold(column) == fold(question)]
    return next((column for column in named if fold(table.question(column) or "") != fold(column)), None)
