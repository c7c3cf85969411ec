"""MAMS as a `datasets` builder. Load it with `kpa.load_dataset("mams")`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar
from xml.etree import ElementTree

from datasets import List, Value

from kpa.data.builder import PinnedBuilder
from kpa.data.sources import Source

SOURCE = Source(
    name="labelled/mams",
    url="https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ACSA/raw",
    checksums={
        "test.xml": "cc0dc3c5b711653daa9ac886c6517d3ebf8752954b73715692d7765fec4a57f5",
        "train.xml": "24c6a1a9f769ec5a9a1fc9a63077001339cec65317e3e72cf053d8055ec5f1ac",
        "val.xml": "d4536b0ced8e77f53f88ff1835fcf561e0de02e41a509982f76eb9b8a375b2ed",
    },
)


class Mams(PinnedBuilder):
    """Sentences of restaurant reviews, each with several aspects of different polarity."""

    source = SOURCE
    licence = "Apache-2.0"
    splits: ClassVar = {"train": "train", "validation": "val", "test": "test"}
    columns: ClassVar = {
        "text": Value("string"),
        "aspects": List({"category": Value("string"), "polarity": Value("string")}),
    }

    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]:
        for sentence in ElementTree.parse(folder / f"{split}.xml").getroot():
            aspects = [aspect.attrib for aspect in sentence.iter("aspectCategory")]
            yield {"text": sentence.findtext("text"), "aspects": aspects}


BUILDER = Mams
