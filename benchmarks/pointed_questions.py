"""Counting answers that take their question for granted, on the model-written surveys in `replies/`.

    python -m benchmarks.pointed_questions --split test

A survey has one question, or several that share a codebook. No model was trained on them.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import kpa
from benchmarks.coded_surveys import count_error, mean_f1
from kpa.frame.result import own_rows

FOLDER = Path(__file__).with_name("replies")


def figures(file: Path, question: str | None, model: str = "default") -> tuple[float, float, float]:
    """F1, count error, and the matches as a multiple of the writer's."""
    survey = json.loads(file.read_bytes())
    rows = [(asked, *coded) for asked, own in survey["questions"].items() for coded in own.items()]
    questions, answers, given = map(list, zip(*rows, strict=True))
    table, labels = {"comment": answers, "asked": questions}, list(survey["codes"].values())
    summary = kpa.summarize(table, key_points=labels, question=question, flat=True, progress=False, model=model)
    matched = own_rows(summary)
    ours = np.array([[row in own for own in matched] for row in range(len(rows))])
    theirs = np.array([[code in own.split() for code in survey["codes"]] for own in given])
    return mean_f1(ours, theirs), count_error(ours, theirs), ours.sum() / theirs.sum()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test"])
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    files = sorted((FOLDER / arguments.split).glob("*.json"))
    for title, question in ("with the question", "asked"), ("without it", None):
        means = np.mean([figures(file, question, arguments.model) for file in files], axis=0)
        print("{}: {:.3f} / {:.2f} / {:.2f}".format(title, *means), flush=True)
