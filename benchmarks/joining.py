"""A cross-encoder and a bi-encoder joined at each weight, from the dev predictions of their runs.

    python -m benchmarks.joining CROSS_RUNS BI_RUNS

Each folder holds one run of run_kpm.py, or the runs of a selection with --folds. Topics are pooled over the folds.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import kpa
from kpa.data.groups import Group, groups_of_pairs
from kpa.evaluation.classification import calibrate
from kpa.matching.matcher import joined
from kpa.training.kpm.scoring import ScoredSplit

WEIGHTS = np.linspace(0, 1, 11)  # of the cross-encoder
MEASURES = ("map_strict", "map_relaxed", "pair_ap")

Predictions = dict[str, dict[str, float]]


def predictions_in(folder: Path) -> Predictions:
    files = sorted(folder.rglob("predictions_dev.json"))
    if not files:
        raise SystemExit(f"{folder} holds no predictions_dev.json. Run with --do_eval first.")
    return {argument: row for file in files for argument, row in json.loads(file.read_bytes()).items()}


def matrix(predictions: Predictions, group: Group) -> np.ndarray:
    return np.array([[predictions[argument][point] for point in group.key_points] for argument in group.arguments])


def main(cross: Predictions, bi: Predictions) -> None:
    argkp = kpa.load_dataset("argkp")
    groups = [group for split in ("train", "validation") for group in groups_of_pairs(argkp[split].to_list())]
    groups = [group for group in groups if group.arguments.keys() <= cross.keys() & bi.keys()]
    print(f"{len(groups)} topics and stances\n| weight | {' | '.join(MEASURES)} | thresholds |\n{'|---' * 5}|")
    for weight in WEIGHTS:
        split = ScoredSplit(groups, [joined(matrix(cross, group), matrix(bi, group), weight) for group in groups])
        figures, thresholds = split.measures(), calibrate(*split.labelled())
        cells = [f"{weight:.1f}", *(f"{figures[name]:.3f}" for name in MEASURES)]
        print("|", " | ".join(cells), "|", *(f"{value:.4f}" for value in thresholds.values()), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cross", type=Path)
    parser.add_argument("bi", type=Path)
    main(*map(predictions_in, vars(parser.parse_args()).values()))
