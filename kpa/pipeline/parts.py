"""What a run summarises apart: each column of comments, and each value of `--split-by`."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kpa.coding.rating_cells import read_cell
from kpa.estimates.groups import read_groups
from kpa.frame.settings import Settings
from kpa.pipeline.comments import Comments, part_of
from kpa.pipeline.where import select_rows
from kpa.tables.table import Table, fold

logger = logging.getLogger(__name__)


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


def with_own_topics(parts: dict[str, Part]) -> dict[str, Part]:
    """If the topic names a column of topics, each part gets the one that it has there, if any."""
    topics = {name: _topics(part) for name, part in parts.items()}
    if any(len(own) > 1 for own in topics.values()):
        logger.warning(
            "--topic is taken for the topic itself, since the column of that name holds several in one summary. "
            "To summarise each of those, give the column to --split-by."
        )
    elif any(topics.values()):
        own = {name: replace(part.settings, topic=min(topics[name], default=None)) for name, part in parts.items()}
        return {name: replace(part, settings=own[name]) for name, part in parts.items()}
    return parts


def _topics(part: Part) -> list[str]:
    """The answers to a closed question are none, so `--topic Parking` may stand beside a column of that name."""
    comments, topic = part.comments, part.settings.topic
    named = [cells for name, cells in comments.columns.items() if topic and fold(name) == fold(topic)]
    cells = sorted({" ".join(cells[span.row].split()) for cells in named[:1] for span in comments.sentences})
    spellings = {fold(cell): cell for cell in cells}
    return [cell for text, cell in spellings.items() if text not in ("", "yes", "no") and not read_cell(text)]
