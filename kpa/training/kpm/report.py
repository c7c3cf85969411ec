"""Every figure of Cosenza (2021) for a scored split, with its plot and its table of mistakes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve

from kpa.evaluation.classification import classification_scores
from kpa.evaluation.mean_average_precision import UNDECIDED, bootstrap_interval, mean_average_precision
from kpa.matching.policies import POLICIES
from kpa.tables.writing import write_csv
from kpa.training.kpm.scoring import ScoredSplit
from kpa.training.reports import precision_recall_axes

MISTAKES = 25  # of each kind


def all_figures(split: ScoredSplit, thresholds: Mapping[str, float]) -> dict[str, float]:
    """`docs/matching.md` explains each name."""
    best = split.best_matches()
    figures = split.measures()
    figures |= {f"{name}_earlier": value for name, value in mean_average_precision(best, "earlier").items()}
    figures["map_labelled"] = mean_average_precision(split.best_matches(labelled_only=True))["map_strict"]
    for name, (low, high) in bootstrap_interval(best).items():
        figures |= {f"{name}_low": low, f"{name}_high": high}
    labels, scores = split.labelled()
    decisions = {"at_half": scores >= 0.5}
    for name, policy in POLICIES.items() if thresholds else ():
        matches = [policy(matrix, thresholds["normal"], thresholds["loose"]) for matrix in split.scores]
        decisions[name] = split.of_labelled(matches)
    for decision, matched in decisions.items():
        figures |= {f"{name}_{decision}": value for name, value in classification_scores(labels, matched).items()}
    return figures


def plot_precision_recall(split: ScoredSplit, file: Path) -> None:
    precision, recall, _ = precision_recall_curve(*split.labelled())
    with precision_recall_axes(file, "Labelled pairs") as axes:
        axes.plot(recall, precision)


def write_mistakes(split: ScoredSplit, file: Path) -> None:
    """The most confident false matches, then the most confidently missed ones."""
    wrong = []
    for group, scores in zip(split.groups, split.scores, strict=True):
        arguments, key_points = list(group.arguments.values()), list(group.key_points.values())
        for row, column in np.argwhere((group.labels != UNDECIDED) & (group.labels != (scores >= 0.5))):
            label, score = int(group.labels[row, column]), float(scores[row, column])
            wrong.append((label, score, group.topic, group.stance, arguments[row], key_points[column]))
    wrong.sort(key=lambda mistake: -abs(mistake[0] - mistake[1]))
    rows = [row for label in (0, 1) for row in [row for row in wrong if row[0] == label][:MISTAKES]]
    write_csv(file, ["label", "score", "topic", "stance", "argument", "key_point"], rows)
