"""What a run takes over from the summary that its frame came from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kpa.coding.embeddings import Embeddings
from kpa.frame.editing import CodeFrame
from kpa.frame.supplied import KeyPointSource
from kpa.summary.folder import read_embeddings
from kpa.summary.summary import Summary

# Counts compare only if these stay. Giving one of a group replaces the whole group.
_INHERITED = (("model", "revision"), ("strictness", "threshold"), ("topic",), ("non_answer",))


def inherited_options(frame: CodeFrame, options: Mapping[str, Any]) -> dict[str, Any]:
    if frame.saved is None or not frame.saved.coding.heads:
        return {}
    earlier, given = frame.saved.settings, {name for name, value in options.items() if value is not None}
    names = [name for group in _INHERITED if given.isdisjoint(group) for name in group]
    # A named judge may be on another machine, so it is asked only when it is named again.
    names += ["judge"] if earlier.judge == "none" and "judge" not in given else []
    return {name: value for name in names if (value := getattr(earlier, name))}


def known_embeddings(source: KeyPointSource | None) -> Embeddings | None:
    if isinstance(source, Summary):
        return source.embeddings
    return read_embeddings(Path(source)) if isinstance(source, str | Path) else None
