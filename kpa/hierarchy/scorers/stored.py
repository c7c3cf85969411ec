"""Scores in a CSV file, laid out as ThinkP's authors published theirs: one ordered pair a row."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kpa.errors import KpaError
from kpa.hierarchy.scores import checked_scores
from kpa.tables.writing import unguard, write_csv

TOPIC, SPECIFIC, GENERAL = "topic", "specific_idx", "general_idx"


def read_scores(file: Path, columns: Sequence[str], sizes: Mapping[str, int]) -> list[list[np.ndarray]]:
    """For each column, a matrix for each topic. `sizes` gives the topics and their numbers of key points."""
    try:
        table = pd.read_csv(file, converters={TOPIC: unguard}, keep_default_na=False, encoding_errors="replace")
    except (OSError, ValueError) as error:
        raise KpaError(f"Could not read the scores in {file} ({error}). Name a CSV file.") from error
    for column in TOPIC, SPECIFIC, GENERAL, *columns:
        if column not in table:
            raise KpaError(f"{file} has no column {column!r}. It has {', '.join(table.columns)}.")
    matrices: list[list[np.ndarray]] = [[] for _ in columns]
    for topic, size in sizes.items():
        for found, column in zip(matrices, columns, strict=True):
            try:
                found.append(_matrix(table[table[TOPIC] == topic], column, size))
            except KpaError as error:
                raise KpaError(f"{file}, column {column!r}, topic {topic!r}: {error}") from None
    return matrices


def write_scores(file: Path, scores: Mapping[str, np.ndarray]) -> None:
    """Write each topic's matrix, in the column `score`."""
    rows = (
        (topic, i, j, float(matrix[i, j]))
        for topic, matrix in scores.items()
        for i, j in np.ndindex(matrix.shape)
        if i != j
    )
    write_csv(file, (TOPIC, SPECIFIC, GENERAL, "score"), rows)


def _matrix(rows: pd.DataFrame, column: str, size: int) -> np.ndarray:
    pairs = rows[[SPECIFIC, GENERAL]].apply(pd.to_numeric, errors="coerce")
    if not pairs.isin(range(size)).to_numpy().all():
        raise KpaError(f"{SPECIFIC} and {GENERAL} must be whole numbers from 0 to {size - 1}.")
    if pairs.duplicated().any():
        raise KpaError(f"The pair {pairs[pairs.duplicated()].iloc[0].tolist()} has two rows. Keep one.")
    matrix = np.full((size, size), np.nan)
    matrix[tuple(pairs.to_numpy(int).T)] = pd.to_numeric(rows[column], errors="coerce")
    return checked_scores(matrix, size)
