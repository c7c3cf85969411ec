"""ROAST as a `datasets` builder. Load it with `kpa.load_dataset("roast")`."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from datasets import List, Value

from kpa.data.builder import PinnedBuilder
from kpa.data.sources import Source

CHECKSUMS = {
    "amazon_ff/dev.txt": "cb05a05acaaa86112d6a17730db91567e244ac65a42e2858fdc6027ae0b3c433",
    "amazon_ff/test.txt": "b12eb3b05765ffd941bfe63fb8a94af65d2eaafe276404274db8c8c3418790a1",
    "amazon_ff/train.txt": "21d3c690882d7961ef7d1de1eb6e4a3758c03ef61df7af0df2f3f23efe27226b",
    "coursera/dev.txt": "830e59f021f097f9f4ae3d34442a8100ae16eb8ef1d05ca2c248541f0cccaaf6",
    "coursera/test.txt": "2c85feec81afd2faa2773699a47bbc7698b9663ff7703bab29531795233b9af8",
    "coursera/train.txt": "a0e53dab849c75ae9af70b1027f8d9eae975e2fab4c2e90b896eeb11a228e6cf",
    "hotels/dev.txt": "d16b1ab565acbdec6a0275edbcf80729d4f0f4150fdd7fb74c43328ad8201847",
    "hotels/test.txt": "72b1897c8a52cc96726a1f6e055192d5a527cfa0f5b8294cbbc122aebdc5cc40",
    "hotels/train.txt": "9aae0a6b337bfcf5c5f51eec55ec8f8116019ccc21d0d7561d53cfe1b8d46156",
    "phones_eng/dev.txt": "833989e831fa583d265be65a4ffa809b90e0fa6fea7e8dcf6b617ad8e354ff1b",
    "phones_eng/test.txt": "b9103d8dd026212c03ca28f02372fcf8e4f8629fc2c7db085c7088bdd1c020ef",
    "phones_eng/train.txt": "7aa8b0c0c67148e239b1af1c1a7b40fb48f61284bbb5d079acb3582c78c0e73d",
}
SAVED_AS = {f"ROAST_Data/English/{file.replace('/', '/asqp/')}": file for file in CHECKSUMS}
SOURCE = Source(
    name="labelled/roast",
    url="https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5",
    checksums={path: CHECKSUMS[file] for path, file in SAVED_AS.items()},
    saved_as=SAVED_AS,
)
DOMAINS = ("amazon_ff", "coursera", "hotels", "phones_eng")
ASPECT_FIELDS = ("target", "category", "polarity", "opinion")


class Roast(PinnedBuilder):
    """Whole reviews, each with the aspects that it has an opinion on."""

    source = SOURCE
    licence = "Apache-2.0"
    splits: ClassVar = {"train": "train", "validation": "dev", "test": "test"}
    columns: ClassVar = {
        "domain": Value("string"),
        "text": Value("string"),
        "aspects": List(dict.fromkeys(ASPECT_FIELDS, Value("string"))),
    }

    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]:
        for domain in DOMAINS:
            for line in (folder / domain / f"{split}.txt").read_text(encoding="utf-8").splitlines():
                text, listed = line.split("####")
                aspects = [dict(zip(ASPECT_FIELDS, aspect, strict=True)) for aspect in ast.literal_eval(listed)]
                yield {"domain": domain, "text": text, "aspects": aspects}


BUILDER = Roast
