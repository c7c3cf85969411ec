"""Scores in a CSV file, laid out as ThinkP's authors published theirs: one ordered pair a row."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kpa.errors import KpaError
from kpa.hierarchy.scores import checked_scores
from kpa.tables.writing import unguard, write_csv

TOPIC, SPECIFIC, GENERAL = "topic", "specific_idx", "general_idx"
TEXTS = {SPECIFIC: "specific", GENERAL: "general"}  # a file may lack these columns


def read_scores(file: Path, columns: Sequence[str], key_points: Mapping[str, Sequence[str]]) -> list[list[np.ndarray]]:
    """For each column, a matrix for each topic of `key_points`."""
    converters = dict.fromkeys((TOPIC, *TEXTS.values()), unguard)
    try:
        table = pd.read_csv(file, converters=converters, keep_default_na=False, encoding_errors="replace")
    except (OSError, ValueError) as error:
        raise KpaError(f"Could not read the scores in {file} ({error}). Name a CSV file.") from error
    for column in TOPIC, SPECIFIC, GENERAL, *columns:
        if column not in table:
            raise KpaError(f"{file} has no column {column!r}. It has {', '.join(table.columns)}.")
    matrices: list[list[np.ndarray]] = [[] for _ in columns]
    for topic, texts in key_points.items():
        for found, column in zip(matrices, columns, strict=True):
            try:
                found.append(_matrix(table[table[TOPIC] == topic], column, texts))
            except KpaError as error:
                raise KpaError(f"{file}, column {column!r}, topic {topic!r}: {error}") from None
    return matrices


def write_scores(file: Path, key_points: Mapping[str, Sequence[str]], scores: Sequence[np.ndarray]) -> None:
    """Write each topic's matrix, in the column `score`."""
    rows = (
        (topic, i, j, float(matrix[i, j]), texts[i], texts[j])
        for (topic, texts), matrix in zip(key_points.items(), scores, strict=True)
        for i, j in np.ndindex(matrix.shape)
        if i != j
    )
    write_csv(file, (TOPIC, SPECIFIC, GENERAL, "score", *TEXTS.values()), rows)


def _matrix(rows: pd.DataFrame, column: str, texts: Sequence[str]) -> np.ndarray:
    pairs, size = rows[[SPECIFIC, GENERAL]].apply(pd.to_numeric, errors="coerce"), len(texts)
    if not pairs.isin(range(size)).to_numpy().all():
        raise KpaError(f"{SPECIFIC} and {GENERAL} must be whole numbers from 0 to {size - 1}.")
    if pairs.duplicated().any():
        raise KpaError(f"The pair {pairs[pairs.duplicated()].iloc[0].tolist()} has two rows. Keep one.")
    for index, name in TEXTS.items():
        for place, text in zip(pairs[index].astype(int), rows.get(name, ()), strict=False):
            if text != texts[place] and text in texts:
                raise KpaError(f"It has {text!r} at place {place}. Put the key points in that order, or score again.")
    matrix = np.full((size, size), np.nan)
    matrix[tuple(pairs.to_numpy(int).T)] = pd.to_numeric(rows[column], errors="coerce")
    return checked_scores(matrix, size)
