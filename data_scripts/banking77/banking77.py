"""BANKING77 as a `datasets` builder. Load it with `kpa.load_dataset("banking77")`."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from datasets import Value

from kpa.data.builder import PinnedBuilder
from kpa.data.sources import Source

SOURCE = Source(
    name="labelled/banking77",
    url="https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data",
    checksums={
        "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
        "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
    },
)


class Banking77(PinnedBuilder):
    """Messages of a bank's customers, each in one of 77 close categories."""

    source = SOURCE
    licence = "CC-BY-4.0"
    splits: ClassVar = {"train": "train", "test": "test"}
    columns: ClassVar = {"text": Value("string"), "category": Value("string")}

    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]:
        with (folder / f"{split}.csv").open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


BUILDER = Banking77
