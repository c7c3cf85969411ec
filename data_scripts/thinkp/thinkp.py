"""ThinkP as a `datasets` builder. Load it with `kpa.load_dataset("thinkp")`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets

from kpa.data.sources import Source
from kpa.hierarchy.jsonl import read_topics

SOURCE = Source(
    name="thinkp",
    url="https://raw.githubusercontent.com/IBM/kpa-hierarchy/56fc144ab302cab19316a6d58b3e668e4a4f5be4",
    checksums={
        "ThinkP/ThinkP.jsonl": "c40f47949a9d26f975cb4ddc595572caace7921e823ed7674c9a100804783bfa",
        "eval/pairwise_scores/all_pairwise_scores.csv": (
            "de60f429e922e530258f00fbd241ed4c15962a52d8f4aa6291b51d4f0636fd82"
        ),
    },
)


class ThinkP(datasets.GeneratorBasedBuilder):
    """One hierarchy a row. `relations` are (general, specific) pairs of indexes into `clusters`."""

    def _info(self) -> datasets.DatasetInfo:
        text, indexes = datasets.Value("string"), datasets.List(datasets.List(datasets.Value("int64")))
        features = {"topic": text, "domain": text, "kps": datasets.List(text)}
        features |= {"clusters": indexes, "relations": indexes}
        return datasets.DatasetInfo(features=datasets.Features(features), license="CDLA-Sharing-1.0")

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        file = SOURCE.folder(self.config.data_dir) / "ThinkP.jsonl"
        return [datasets.SplitGenerator("test", gen_kwargs={"file": file})]

    def _generate_examples(self, file: Path) -> Iterator[tuple[int, dict[str, Any]]]:
        yield from enumerate(topic.to_record() for topic in read_topics(file))


BUILDER = ThinkP
