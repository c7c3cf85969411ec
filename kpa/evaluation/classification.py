"""Matching as classification of labelled pairs: its measures, and the choice of a threshold."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support

# A threshold maximises F-beta: a loose one counts recall twice, a strict one precision.
BETAS = {"loose": 2.0, "normal": 1.0, "strict": 0.5}


def classification_scores(labels: NDArray[np.integer], matches: NDArray[np.bool_]) -> dict[str, float]:
    precision, recall, f1, _ = precision_recall_fscore_support(labels, matches, average="binary", zero_division=0)
    accuracy = np.mean(labels == matches)
    return {"accuracy": float(accuracy), "precision": float(precision), "recall": float(recall), "f1": float(f1)}


def best_threshold(labels: NDArray[np.integer], scores: NDArray[np.floating], beta: float = 1.0) -> float:
    """The least score that counts as a match, chosen to maximise F-beta."""
    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f_beta = precision * recall / np.maximum(beta**2 * precision + recall, 1e-12)
    return float(thresholds[np.argmax(f_beta[:-1])])


def calibrate(labels: NDArray[np.integer], scores: NDArray[np.floating]) -> dict[str, float]:
    """The loose, normal and strict thresholds."""
    return {name: best_threshold(labels, scores, beta) for name, beta in BETAS.items()}
