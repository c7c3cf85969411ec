"""Hierarchies in ThinkP's format: one JSON object a line."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.hierarchy.forest import Hierarchy

# The type of each field's values, and how many lists deep they lie.
FIELDS = {"topic": (str, 0), "domain": (str, 0), "kps": (str, 1), "clusters": (int, 2), "relations": (int, 2)}


@dataclass(frozen=True)
class Topic:
    """One summary's hierarchy, with its name and the domain that it is evaluated in."""

    name: str
    domain: str
    hierarchy: Hierarchy

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Topic":
        """From one line's object, whose other fields are ignored."""
        for field, (kind, depth) in FIELDS.items():
            if not _holds(record.get(field), kind, depth):
                raise KpaError(f"The field {field!r} must be a {'list of ' * depth}{kind.__name__}.")
        hierarchy = Hierarchy.from_edges(record["kps"], record["clusters"], record["relations"])
        return cls(record["topic"], record["domain"], hierarchy)

    def to_record(self) -> dict[str, Any]:
        """The object that `from_record` takes."""
        return {
            "topic": self.name,
            "domain": self.domain,
            "kps": list(self.hierarchy.key_points),
            "clusters": [list(cluster) for cluster in self.hierarchy.clusters],
            "relations": [list(edge) for edge in self.hierarchy.edges()],
        }


def read_topics(file: Path) -> list[Topic]:
    """Every hierarchy in the file, each checked to be a forest."""
    if not file.is_file():
        raise KpaError(f"{file} is missing. Name the folder that holds {file.name} with --data_dir.")
    topics: dict[str, Topic] = {}
    for number, line in enumerate(file.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            topic = Topic.from_record(dict(json.loads(line)))
        except KpaError as error:
            raise KpaError(f"{file}, line {number}: {error}") from None
        except (ValueError, TypeError):
            raise KpaError(f"{file}, line {number} is not a JSON object. Write one on each line.") from None
        if topics.setdefault(topic.name, topic) is not topic:
            raise KpaError(f"{file}, line {number}: the topic {topic.name!r} comes twice. Rename one.")
    if not topics:
        raise KpaError(f"{file} is empty. It needs one hierarchy on each line.")
    return list(topics.values())


def write_topics(file: Path, topics: Iterable[Topic]) -> None:
    """Write what `read_topics` reads."""
    lines = (json.dumps(topic.to_record(), ensure_ascii=False) + "\n" for topic in topics)
    file.write_text("".join(lines), encoding="utf-8")


def _holds(value: Any, kind: type, depth: int) -> bool:
    if depth == 0:
        return isinstance(value, kind)
    return isinstance(value, list) and all(_holds(item, kind, depth - 1) for item in value)
