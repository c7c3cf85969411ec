"""CEBaB as a `datasets` builder. Load it with `kpa.load_dataset("cebab")`."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from datasets import List, Value

from kpa.data.builder import PinnedBuilder
from kpa.data.sources import Source

SOURCE = Source(
    name="labelled/cebab",
    url="https://raw.githubusercontent.com/CEBaBing/CEBaB/40e68518fe66a3b5e53b52741c5b180c8a096295",
    checksums={
        "CEBaB-v1.1.zip": "afe8ebcb5d18f33297512cd5c7e05f1590b82fb0683367042454c3eda7d5c6ae",
    },
)
CATEGORIES = ("food", "ambiance", "service", "noise")


class Cebab(PinnedBuilder):
    """Short restaurant reviews, and edits of each that flip or remove one aspect."""

    source = SOURCE
    licence = "CC-BY-4.0"
    splits: ClassVar = {"train": "train_inclusive", "validation": "dev", "test": "test"}
    columns: ClassVar = {
        **dict.fromkeys(("id", "original_id", "text", "edited"), Value("string")),
        "aspects": List({"category": Value("string"), "verdict": Value("string"), "agreement": Value("float64")}),
    }

    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]:
        for review in json.loads(zipfile.Path(folder / "CEBaB-v1.1.zip", f"CEBaB-v1.1/{split}.json").read_bytes()):
            yield {
                "id": review["id"],
                "original_id": review["original_id"],
                "text": review["description"],
                "edited": None if review["is_original"] else review["edit_type"],
                "aspects": [_aspect(review, category) for category in CATEGORIES],
            }


def _aspect(review: dict[str, Any], category: str) -> dict[str, Any]:
    votes = (review[f"{category}_aspect_label_distribution"] or {}).values()
    agreement = max(votes) / sum(votes) if votes else 0.0
    return {"category": category, "verdict": review[f"{category}_aspect_majority"].lower(), "agreement": agreement}


BUILDER = Cebab
