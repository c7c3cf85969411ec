import numpy as np
import pytest
from sklearn.metrics import f1_score

from kpa.evaluation.coding import count_error, mean_f1, recovery

THEIRS = np.array([[1, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]], bool)


def test_f1_is_scikit_learns_macro_average():
    ours, theirs = np.random.default_rng(0).random((2, 50, 6)) < 0.3
    assert mean_f1(ours, theirs) == pytest.approx(f1_score(theirs, ours, average="macro"))


def test_count_error_is_the_median_over_codes():
    assert count_error(np.ones((4, 3), bool), THEIRS) == 1  # 0, 1 and 3


def test_recovery_pairs_each_node_with_one_code_at_most():
    assert recovery(THEIRS[:, ::-1], THEIRS) == 1
    assert recovery(THEIRS[:, :1], THEIRS) == pytest.approx(1 / 3)
