"""Perspectrum as a `datasets` builder. Load it with `kpa.load_dataset("perspectrum")`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from datasets import List, Value

from kpa.data.builder import PinnedBuilder
from kpa.data.sources import Source

SOURCE = Source(
    name="labelled/perspectrum",
    url="https://raw.githubusercontent.com/CogComp/perspectrum/b42c27b85f20f2a35c0a0895698fa242ccf160ab/data/dataset",
    checksums={
        "dataset_split_v1.0.json": "5ba5296f6e5956c44a2fd014b15a3f7c10b9a253451162932acaf217f20cd7da",
        "perspective_pool_v1.0.json": "d4d4e78c4777ea971d26546a8819aa9e02c5a68ffff45e10b40ca0cb91b43ae4",
        "perspectrum_with_answers_v1.0.json": "39d0391d26ebe21efb1cc3162abcc3c4212d2eadfb07514129c3015d6f6ae1f1",
    },
)
STANCES = {"SUPPORT": 1, "UNDERMINE": -1}


class Perspectrum(PinnedBuilder):
    """Claims, each with clusters of equivalent reasons for and against it."""

    source = SOURCE
    licence = "CC-BY-SA-4.0"
    splits: ClassVar = {"train": "train", "validation": "dev", "test": "test"}
    columns: ClassVar = {
        "id": Value("int32"),
        "claim": Value("string"),
        "clusters": List({"stance": Value("int8"), "wordings": List(Value("string"))}),
    }

    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]:
        claims, pool, split_of = (
            json.loads((folder / f"{name}_v1.0.json").read_bytes())
            for name in ("perspectrum_with_answers", "perspective_pool", "dataset_split")
        )
        texts = {reason["pId"]: reason["text"] for reason in pool}
        for claim in claims:
            if split_of[str(claim["cId"])] == split:
                clusters = [
                    {"stance": STANCES[cluster["stance_label_3"]], "wordings": [texts[id] for id in cluster["pids"]]}
                    for cluster in claim["perspectives"]
                ]
                yield {"id": claim["cId"], "claim": claim["text"], "clusters": clusters}


BUILDER = Perspectrum
