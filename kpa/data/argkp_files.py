"""Reading and checking matching data in ArgKP's layout: three CSV files for each split."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.tables.advice import other_file
from kpa.tables.reading import read_table

logger = logging.getLogger(__name__)

SPLITS = {"train": "train", "validation": "dev", "test": "test"}  # each with the suffix of its files


@dataclass(frozen=True)
class _Text:
    text: str
    group: tuple[str, int]
    where: str


def present_splits(folder: Path) -> list[str]:
    splits = [split for split, suffix in SPLITS.items() if any(folder.glob(f"*_{suffix}.csv"))]
    if not splits:
        raise KpaError(
            f"{folder} holds no matching data. It needs arguments_X.csv, key_points_X.csv and labels_X.csv, "
            "where X is train, dev or test."
        )
    return splits


def read_pairs(folder: Path, suffix: str) -> Iterator[dict[str, Any]]:
    """Every pair of one topic and stance. A test split may come without labels."""
    arguments = _read_texts(folder / f"arguments_{suffix}.csv", "arg_id", "argument")
    key_points = _read_texts(folder / f"key_points_{suffix}.csv", "key_point_id", "key_point")
    file = folder / f"labels_{suffix}.csv"
    labels = _read_labels(file, arguments, key_points) if file.exists() or suffix != "test" else {}
    groups = defaultdict(list)
    for key_point_id, key_point in key_points.items():
        groups[key_point.group].append(key_point_id)
    for group in groups.keys() - {argument.group for argument in arguments.values()}:
        logger.warning("%s: no argument has this topic and stance.", key_points[groups[group][0]].where)
    for arg_id, argument in arguments.items():
        topic, stance = argument.group
        if argument.group not in groups:
            raise KpaError(
                f"{argument.where}: the topic {topic!r} with stance {stance} has no key points. "
                f"Add some to key_points_{suffix}.csv, or remove its arguments."
            )
        for key_point_id in groups[argument.group]:
            yield {
                "arg_id": arg_id,
                "key_point_id": key_point_id,
                "argument": argument.text,
                "key_point": key_points[key_point_id].text,
                "topic": topic,
                "stance": stance,
                "label": labels.get((arg_id, key_point_id), UNDECIDED),
            }


def _read_texts(file: Path, id_column: str, text_column: str) -> dict[str, _Text]:
    texts: dict[str, _Text] = {}
    for where, (text_id, text, topic, stance) in _rows(file, id_column, text_column, "topic", "stance"):
        if text_id in texts:
            raise KpaError(f"{where}: duplicate {id_column} {text_id!r}. Give each row an id of its own.")
        texts[text_id] = _Text(text, (topic, _number(stance, (1, -1), where, "stance")), where)
    return texts


def _read_labels(file: Path, arguments: dict[str, _Text], key_points: dict[str, _Text]) -> dict[tuple[str, str], int]:
    labels: dict[tuple[str, str], int] = {}
    for where, (arg_id, key_point_id, label) in _rows(file, "arg_id", "key_point_id", "label"):
        for column, text_id, known in (("arg_id", arg_id, arguments), ("key_point_id", key_point_id, key_points)):
            if text_id not in known:
                raise KpaError(f"{where}: unknown {column} {text_id!r}. Correct the id, or remove the row.")
        if arguments[arg_id].group != key_points[key_point_id].group:
            raise KpaError(f"{where}: {arg_id} and {key_point_id} differ in topic or stance. Remove the row.")
        if (arg_id, key_point_id) in labels:
            raise KpaError(f"{where}: duplicate label for {arg_id} and {key_point_id}. Keep one.")
        labels[arg_id, key_point_id] = _number(label, (1, 0, UNDECIDED), where, "label")
    return labels


def _rows(file: Path, *names: str) -> Iterator[tuple[str, list[str]]]:
    """Each row's place, as a spreadsheet numbers it, and its cells in the named columns."""
    with other_file(file):
        table = read_table(file, text_column=names[0])
    try:
        columns = [table.columns[table.find(name)] for name in names]
    except KpaError as error:
        raise KpaError(f"{file}: {error}") from None
    for number, row in enumerate(zip(*columns, strict=True), start=2):
        where, cells = f"{file}, row {number}", [cell.strip() for cell in row]
        if not any(cells):
            continue
        if not all(cells):
            raise KpaError(f"{where}: {names[cells.index('')]} is empty. Fill it in, or remove the row.")
        yield where, cells


def _number(cell: str, allowed: tuple[int, ...], where: str, column: str) -> int:
    try:
        return allowed[allowed.index(float(cell))]
    except ValueError:
        raise KpaError(f"{where}: {column} is {cell!r}, and must be {' or '.join(map(str, allowed))}.") from None
