"""Sides of single sentences from many domains: the model-written, model-labelled ones in `feedback/`.

    python -m benchmarks.feedback_sides --split test

No model was trained on them. The domains of test are in no training data, while those of dev are like some. A model
translated two domains of each split into each of six languages, of which Polish is in no training data for sides. The
terse splits have other domains, and each of those in one of eight languages.
"""

import argparse
import csv
from pathlib import Path

import pandas as pd

from kpa.coding.sentiment import BOTH, COMPLAINT, NEITHER, PRAISE, SIDES, Sentiment
from kpa.coding.sides import NEGATIVE, NO_SIDE, POSITIVE
from kpa.frame.settings import Settings
from kpa.matching.names import MULTILINGUAL
from kpa.pipeline.models import Models

FOLDER = Path(__file__).with_name("feedback")
READINGS = {SIDES.index(POSITIVE): PRAISE, SIDES.index(NEGATIVE): COMPLAINT, NO_SIDE: "no side"}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=sorted(file.stem for file in FOLDER.glob("*.tsv")))
    split = parser.parse_args().split
    rows, english = pd.read_table(FOLDER / f"{split}.tsv", quoting=csv.QUOTE_NONE), not split.endswith("translated")
    models = Models(Settings(model="default" if english else MULTILINGUAL), None, progress=False, shared=False)
    for title, network in ("the head alone", None), ("with the network", models.sides_network(english=english)):
        sides = Sentiment(models.reader(english=english), network).sides(rows["text"].tolist())
        shares = pd.crosstab(rows["label"], pd.Series(sides, name=title).map(READINGS), normalize="index")
        print(shares.reindex([PRAISE, COMPLAINT, BOTH, NEITHER]).dropna().round(3), end="\n\n")
