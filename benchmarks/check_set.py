"""Is a matcher good away from debates? Scores models on the model-labelled pairs of check_set.json.

python benchmarks/check_set.py COMMENTS_FOLDER default sentence-transformers/all-MiniLM-L6-v2
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

import kpa
from kpa.evaluation.classification import classification_scores
from kpa.evaluation.mean_average_precision import UNDECIDED, average_precision
from kpa.tables.reading import read_table


def labelled_scores(matcher: kpa.Matcher, folder: Path, entry: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    table = read_table(folder / entry["file"], text_column=entry["column"])
    texts = table.columns[table.text_column(entry["column"])]
    scores = matcher.score([texts[row] for row in entry["rows"]], entry["key_points"])
    labels = np.zeros(scores.shape, int)
    for label, name in ((1, "matches"), (UNDECIDED, "undecided")):
        for column, rows in enumerate(entry[name]):
            labels[np.isin(entry["rows"], rows), column] = label
    return labels[labels != UNDECIDED], scores[labels != UNDECIDED]


def measure(matcher: kpa.Matcher, folder: Path) -> dict[str, float]:
    """Average precision for each file and their mean; at the model's threshold, precision and recall over all."""
    entries = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))["files"]
    pairs = {entry["file"]: labelled_scores(matcher, folder, entry) for entry in entries}
    figures = {file: average_precision(labels == 1, scores) for file, (labels, scores) in pairs.items()}
    figures["mean"] = float(np.mean(list(figures.values())))
    if matcher.threshold is not None:
        labels, scores = map(np.concatenate, zip(*pairs.values(), strict=True))
        decided = classification_scores(labels, scores >= matcher.threshold)
        figures |= {name: decided[name] for name in ("precision", "recall")}
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", nargs="+")
    arguments = parser.parse_args()
    for model in arguments.models:
        figures = measure(kpa.Matcher.from_pretrained(model), arguments.folder)
        print(model, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="\n  ")
