"""Counts of the coded surveys against their frames as others would write them.

    python -m benchmarks.codebook_counts
    python -m benchmarks.codebook_counts --surveys climate-de climate-es climate-ja

A file in `codebooks/` has model-written pairs of a label and a definition, in the order of the people's frame.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.coded_surveys import ENGLISH_SURVEYS, Survey, agreement, counted, read_survey

SAMPLE = 1200  # answers of each survey
FOLDER = Path(__file__).with_name("codebooks")


def codebooks(name: str, survey: Survey) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "the people's frame", pd.DataFrame({"text": survey.labels, "description": survey.descriptions})
    for style, entries in json.loads((FOLDER / f"{name}.json").read_bytes()).items():
        codebook = pd.DataFrame(entries, columns=["text", "description"])
        yield style, codebook
        yield f"{style}, labels alone", codebook[["text"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--surveys", nargs="+", default=ENGLISH_SURVEYS)
    parser.add_argument("--model")
    options = parser.parse_args()
    rows = defaultdict(list)
    for name in options.surveys:
        survey = read_survey(name).sample(SAMPLE)
        for style, codebook in codebooks(name, survey):
            ours = counted(survey, key_points=codebook, flat=True, model=options.model)
            rows[style].append(agreement(ours, survey.marks))
    print("| codebook | F1 | count error | matches, as a multiple of the people's |\n|---|---|---|---|")
    for style, own in rows.items():
        print("| {} | {:.3f} | {:.2f} | {:.2f} |".format(style, *np.mean(own, axis=0)))


if __name__ == "__main__":
    main()
