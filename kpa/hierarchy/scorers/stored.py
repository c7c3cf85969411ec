"""Scores in a CSV file, laid out as ThinkP's authors published theirs: one ordered pair a row."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kpa.errors import KpaError
from kpa.hierarchy.scores import checked_scores
from kpa.tables.table import listed
from kpa.tables.writing import unguard, write_csv

logger = logging.getLogger(__name__)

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
        rows = table[table[TOPIC] == topic]
        if rows.empty and len(texts) > 1:
            raise KpaError(
                f"{file} has no scores for the topic {topic!r}. It has {listed(table[TOPIC].unique()) or 'no rows'}. "
                "Rename one, or score again. The topic of --key_points_file is its name, less the suffix."
            )
        _check_texts(rows, texts, f"{file}, topic {topic!r}")
        for found, column in zip(matrices, columns, strict=True):
            try:
                found.append(_matrix(rows, column, len(texts)))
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


def _check_texts(rows: pd.DataFrame, texts: Sequence[str], where: str) -> None:
    """Scores may serve key points of which some were reworded, but no other list and no other order."""
    places = dict(enumerate(texts))
    pairs = {
        (text, places[place]): place
        for index, name in TEXTS.items()
        for place, text in zip(pd.to_numeric(rows[index], errors="coerce"), rows.get(name, ()), strict=False)
        if text and place in places
    }
    changed = [(old, new) for old, new in pairs if old != new]
    for old, new in changed:
        if old in texts:
            raise KpaError(
                f"{where} has {old!r} at place {pairs[old, new]:g}. Put the key points in that order, or score again."
            )
    if 2 * len(changed) > len(pairs):
        raise KpaError(
            f"{where} has the scores of other key points, such as {changed[0][0]!r}. Score again or, "
            f"if they were only reworded, delete its columns {listed(TEXTS.values())}."
        )
    if changed:
        logger.warning(
            "%s has other wordings (%d in all): the scores of %r stand for %r.", where, len(changed), *changed[0]
        )


def _matrix(rows: pd.DataFrame, column: str, size: int) -> np.ndarray:
    pairs = rows[[SPECIFIC, GENERAL]].apply(pd.to_numeric, errors="coerce")
    if not pairs.isin(range(size)).to_numpy().all():
        raise KpaError(f"{SPECIFIC} and {GENERAL} must be whole numbers from 0 to {size - 1}.")
    if pairs.duplicated().any():
        raise KpaError(f"The pair {pairs[pairs.duplicated()].iloc[0].tolist()} has two rows. Keep one.")
    matrix = np.full((size, size), np.nan)
    matrix[tuple(pairs.to_numpy(int).T)] = pd.to_numeric(rows[column], errors="coerce")
    return checked_scores(matrix, size)
