"""The user's own key points: a list, a text file, or an edited `key_points.csv`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kpa.errors import KpaError
from kpa.frame.records import KeyPoint
from kpa.tables.reading import read_table
from kpa.tables.table import fold
from kpa.tables.writing import unguard

KeyPointSource = str | Path | Iterable[str | KeyPoint]
WORDING_SEPARATOR = " | "
TEXT_COLUMNS = ("text", "key_point", "key point", "key_points", "key points")


def read_key_points(source: KeyPointSource) -> list[KeyPoint]:
    """Numbered from 0, each text once on a side. A key point whose parent was deleted becomes a root."""
    items = _read_file(source) if isinstance(source, str | Path) else list(source)
    kept: dict[tuple[str, str | None], KeyPoint] = {}
    for place, item in enumerate(items):
        if not isinstance(item, str | KeyPoint):
            raise KpaError(f"Key point {place} is {item!r}, not a string. Remove it or give its text.")
        point = KeyPoint(-1 - place, item) if isinstance(item, str) else item
        if text := " ".join(point.text.split()):
            kept.setdefault((text, point.side), replace(point, text=text))
    if not kept:
        raise KpaError("No key points are supplied. Give at least one, or leave out --key-points.")
    new_ids = {point.id: place for place, point in enumerate(kept.values())}
    points = [
        KeyPoint(
            place,
            point.text,
            point.other_wordings,
            point.side,
            None if point.parent_id is None else new_ids.get(point.parent_id),
        )
        for place, point in enumerate(kept.values())
    ]
    _check_tree(points)
    return points


def _read_file(file: str | Path) -> list[KeyPoint]:
    table = read_table(file)
    columns = {fold(name): [unguard(cell).strip() for cell in cells] for name, cells in table.columns.items()}
    texts = columns[next((name for name in TEXT_COLUMNS if name in columns), None) or fold(table.text_column())]
    ids, parents, sides, wordings = (
        columns.get(name, [""] * len(texts)) for name in ("id", "parent_id", "side", "other_wordings")
    )
    places = {name: place for place, name in reversed(list(enumerate(ids))) if name}
    return [
        KeyPoint(
            place,
            text,
            tuple(filter(None, others.split(WORDING_SEPARATOR))),
            fold(side) or None,
            places.get(parent),
        )
        for place, (text, parent, side, others) in enumerate(zip(texts, parents, sides, wordings, strict=True))
    ]


def _check_tree(points: list[KeyPoint]) -> None:
    for point in points:
        above: set[int] = set()
        parent = point.parent_id
        while parent is not None:
            if parent in above:
                raise KpaError(f"The key point {points[parent].text!r} is under itself. Correct its parent_id.")
            above.add(parent)
            parent = points[parent].parent_id
