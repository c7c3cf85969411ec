import numpy as np
import pytest

from kpa.evaluation.classification import calibrate, classification_scores
from kpa.evaluation.summary_quality import UNMATCHED, coverage, grouping


def test_measures_of_a_decision():
    found = classification_scores(np.array([1, 1, 1, 0, 0]), np.array([True, False, False, True, False]))
    assert found == pytest.approx({"accuracy": 0.4, "precision": 0.5, "recall": 1 / 3, "f1": 0.4})


def test_a_loose_threshold_favours_recall_and_a_strict_one_precision():
    labels = np.array([1, 1, 1, 0, 1, 0, 0, 0, 1, 0])
    scores = np.array([0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1])
    assert calibrate(labels, scores) == {"loose": 0.2, "normal": 0.6, "strict": 0.8}


def test_coverage_counts_each_experts_key_point_once():
    labels = np.array([[1, 0, 0, 0], [1, -1, 0, 0], [0, 0, 1, 0]])
    assert coverage(labels, np.array([0, 1])) == 0.25


def test_unmatched_arguments_do_not_form_a_group():
    labels = np.array([[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]])
    assert grouping(labels, np.array([5, 5, 2, 2, 5])) == 1
    assert grouping(labels, np.array([5, 5, UNMATCHED, UNMATCHED, 5])) == pytest.approx(4 / 7)
