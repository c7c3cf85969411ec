"""Reading a file of sentences or comments, in a script that has no flag to name their column."""

import logging
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables.reading import read_table
from kpa.tables.table import listed

logger = logging.getLogger(__name__)


def read_texts(file: str | Path) -> list[str]:
    table = read_table(file)
    try:
        column = table.likeliest_column()
    except KpaError:
        raise KpaError(
            f"It is unclear which column of {file} holds the texts: {listed(table.columns)}. Keep only that one."
        ) from None
    table.check_flat(column)
    if len(table.columns) > 1:
        logger.info("The texts of %s are taken from its column %r.", file, column)
    return table.columns[column]
