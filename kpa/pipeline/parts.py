"""What a run summarises apart: each column of comments, and each value of `--split-by`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kpa.estimates.groups import read_groups
from kpa.frame.settings import Settings
from kpa.pipeline.comments import Comments, part_of
from kpa.pipeline.where import select_rows
from kpa.tables.table import Table, fold


@dataclass(frozen=True)
class Part:
    """The input of one summary."""

    comments: Comments
    settings: Settings
    input_rows: tuple[int, ...] = ()  # each row's place in the file, where the part has only some of them


def split_rows(table: Table, name: str, settings: Settings) -> dict[str, list[int]]:
    """The rows of each value of a column. A value that `--where` leaves out altogether is not among them."""
    column, dropped = table.find(name), select_rows(table, settings.where).dropped
    cells = table.columns[column]
    kept = [cell for row, cell in enumerate(cells) if row not in dropped]
    groups = read_groups(kept, column)
    group_of = dict(zip(map(fold, kept), groups.of_row.tolist(), strict=True))
    rows = defaultdict(list)
    for row, cell in enumerate(cells):
        rows[group_of.get(fold(cell))].append(row)
    return {value: rows[group] for group, value in enumerate(groups.names)}


def split(whole: Part, rows_by_value: dict[str, list[int]]) -> Iterator[tuple[str, Part]]:
    comments = whole.comments
    if left_out := len(comments.texts) - sum(map(len, rows_by_value.values())):
        note = f"{left_out:,} rows are in no summary, since --where leaves out every row of their part."
        comments = replace(comments, notes=(*comments.notes, note))
    for value, rows in rows_by_value.items():
        part = part_of(comments, rows, whole.settings)
        # Split by question, each part has just one, which can head its report.
        questions = set(part.row_questions or ()) - {""}
        settings = replace(whole.settings, question=questions.pop()) if len(questions) == 1 else whole.settings
        yield value, Part(part, settings, tuple(rows))
