"""Reading a user's texts in a script that has no flag to name their column."""

import logging
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables.advice import other_file
from kpa.tables.reading import read_table

logger = logging.getLogger(__name__)


def read_texts(file: str | Path) -> list[str]:
    with other_file(file):
        table = read_table(file)
        try:
            column = table.likeliest_column()
            table.check_flat(column)
        except KpaError as error:
            raise KpaError(f"Cannot read {file}: {error}") from None
    if len(table.columns) > 1:
        logger.info("The texts of %s are taken from its column %r.", file, column)
    return table.columns[column]
