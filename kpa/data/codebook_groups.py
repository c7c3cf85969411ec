"""Frames of the other sets, written again as codebooks. A file holds only the entries, and its original the texts."""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kpa.data.frame_files import frame_files
from kpa.data.groups import Group, with_description

DEFINED_SHARE = 0.8  # many codebooks come without their definitions


def codebook_groups(data_set: str, originals: Iterable[Group]) -> list[Group]:
    """Those of the `originals` that have a codebook in `data_set`, with its entries as their key points."""
    files = {file.stem: file for file in frame_files(data_set)}
    return [_rewritten(group, files[group.name]) for group in originals if group.name in files]


def _rewritten(group: Group, file: Path) -> Group:
    entries = {f"{group.name} {code}": own for code, own in json.loads(file.read_bytes()).items()}
    chance = random.Random(" ".join(group.arguments))
    key_points = {}
    for code in group.key_points:
        label, definition = chance.choice(entries[code])
        key_points[code] = with_description(label, definition) if chance.random() < DEFINED_SHARE else label
    return replace(group, key_points=key_points)
