"""Reading a user's files in a script that has no flag to name their column."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables.reading import read_table

logger = logging.getLogger(__name__)


@contextmanager
def without_text_column(way_out: str) -> Iterator[None]:
    """Code shared with `kpa summarize` may end an error with a sentence on its flag. Put `way_out` in its place."""
    try:
        yield
    except KpaError as error:
        cause, _, advice = str(error).rpartition(". ")
        if "--text-column" not in advice:
            raise
        raise KpaError(f"{cause}. {way_out}") from None


def read_texts(file: str | Path) -> list[str]:
    with without_text_column(f"Keep only the column of texts in {file}, under the header 'text'."):
        table = read_table(file)
        column = table.likeliest_column()
    table.check_flat(column)
    if len(table.columns) > 1:
        logger.info("The texts of %s are taken from its column %r.", file, column)
    return table.columns[column]
