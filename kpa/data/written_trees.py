"""The model-written key point trees in `data_scripts/written_trees`, whose card gives the format."""

from dataclasses import dataclass, field
from pathlib import Path

from kpa.errors import KpaError
from kpa.runtime.folders import shipped_folder

INDENT = 2


@dataclass(frozen=True)
class WrittenPoint:
    """A key point. `ancestors` are places in its subject's `points`, from the root down."""

    wordings: tuple[str, ...]
    side: str
    ancestors: tuple[int, ...]
    sentences: list[str] = field(default_factory=list)
    opposites: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class WrittenSubject:
    name: str
    points: tuple[WrittenPoint, ...]


def read_written_trees(folder: str | Path = "trees") -> list[WrittenSubject]:
    """`folder` is one of those in the card, or a full path."""
    folder = shipped_folder("data_scripts") / "written_trees" / folder
    return [_read_subject(file) for file in sorted(folder.glob("*.txt"))]


def _read_subject(file: Path) -> WrittenSubject:
    name, side = file.stem, ""
    points: list[WrittenPoint] = []
    path: list[int] = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        mark, _, text = line.strip().partition(" ")
        depth = (len(line) - len(line.lstrip())) // INDENT
        if mark == "#":
            name = text
        elif mark == "##":
            side, path = text, []
        elif mark == "-" and depth <= len(path):
            points.append(WrittenPoint(tuple(text.split(" | ")), side, tuple(path[:depth])))
            path = [*path[:depth], len(points) - 1]
        elif mark in (">", "!") and 0 < depth <= len(path):
            point = points[path[depth - 1]]
            (point.sentences if mark == ">" else point.opposites).append(text)
        elif mark:
            raise KpaError(f"{file}, line {number}: expected #, ##, -, > or !, at most one level deeper.")
    return WrittenSubject(name, tuple(points))
