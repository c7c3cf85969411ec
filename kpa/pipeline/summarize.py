"""`summarize`: checking what the user gave, before any model is loaded, and handing it to a `Summarizer`."""

import logging
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from kpa.coding.ratings import find_side_column, read_sides
from kpa.errors import KpaError
from kpa.estimates.groups import read_groups, with_compared_columns
from kpa.estimates.shares import read_weights
from kpa.frame.settings import Settings
from kpa.frame.supplied import KeyPointSource, read_key_points
from kpa.pipeline.comments import read_comments
from kpa.pipeline.summarizer import Summarizer
from kpa.summary.summary import Summary
from kpa.tables.objects import table_of
from kpa.tables.reading import read_table
from kpa.tables.table import Table

logger = logging.getLogger(__name__)

_COLUMN_READERS = {"side_column": read_sides, "weight_column": read_weights}


@overload
def summarize(comments: Any, *, split_by: None = None, **options: Any) -> Summary: ...
@overload
def summarize(comments: Any, *, split_by: str, **options: Any) -> dict[str, Summary]: ...
def summarize(comments: Any, *, split_by: str | None = None, **options: Any) -> Summary | dict[str, Summary]:
    """Turn comments into a counted tree of key points. Their order makes no difference.

    Args:
        comments: Strings, a pandas Series or a datasets column; or, to use other columns too, a DataFrame,
            a Dataset, a dict of columns or a file's path.
        split_by: A column. The result is then a dict, with a summary for each of its values.
        **options: Any flag of `kpa summarize`, such as `max_key_points=10` or `compare_by="year"`.
            `key_points` takes a file, strings, or an earlier summary's key points.
            `progress=False` hides the progress bars.
    """
    result = run(comments, split_by=split_by, **options)
    for summary in result.values() if isinstance(result, dict) else [result]:
        for note in summary.notes:
            logger.warning(note)
    return result


def run(
    comments: Any,
    *,
    split_by: str | None = None,
    key_points: KeyPointSource | None = None,
    progress: bool = True,
    shared: bool = False,
    **options: Any,
) -> Summary | dict[str, Summary]:
    """`summarize`, leaving the notes for the caller to show."""
    supplied = [] if key_points is None else read_key_points(key_points)
    options = {name: _plain(value) for name, value in options.items() if value is not None}
    own = options.get("non_answer", ())
    options["non_answer"] = (own,) if isinstance(own, str) else tuple(own)
    settings = Settings(key_points=tuple(point.text for point in supplied), **options)
    settings.check()
    is_file = isinstance(comments, str | Path)
    table = read_table(comments, text_column=settings.text_column) if is_file else table_of(comments)
    settings = _with_real_columns(settings, table)
    summarizer = Summarizer(settings, supplied, progress=progress, shared=shared)
    if split_by is None:
        return summarizer(read_comments(table, settings))
    summaries = {
        value: summarizer(read_comments(part, settings), allow_few=True)
        for value, part in _split(table, split_by).items()
    }
    if not any(summary.key_points for summary in summaries.values()):
        raise KpaError(f"Every value of {split_by!r} has too few comments to summarise. Split by a broader column.")
    return summaries


def _plain(value: Any) -> Any:
    """Settings are stored as JSON, which has no paths and no NumPy numbers."""
    return str(value) if isinstance(value, Path) else value.item() if hasattr(value, "item") else value


def _with_real_columns(settings: Settings, table: Table) -> Settings:
    text_column = table.text_column(settings.text_column)
    found: dict[str, Any] = {"text_column": text_column}
    if settings.side_column is None and settings.sides != "never":
        settings = replace(settings, side_column=find_side_column(table))
    for name, read in _COLUMN_READERS.items():
        if (asked := getattr(settings, name)) is not None:
            found[name] = column = table.find(asked)
            if column == text_column:
                raise KpaError(f"{column!r} holds the comments. Name another column for --{name.replace('_', '-')}.")
            read(table.columns[column], column)
    return with_compared_columns(replace(settings, **found), table)


def _split(table: Table, name: str) -> dict[str, Table]:
    column = table.find(name)
    groups = read_groups(table.columns[column], column)
    rows = defaultdict(list)
    for row, group in enumerate(groups.of_row.tolist()):
        rows[group].append(row)
    return {
        value: Table({name: [cells[row] for row in rows[group]] for name, cells in table.columns.items()})
        for group, value in enumerate(groups.names)
    }
