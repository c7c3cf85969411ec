"""How far a coding agrees with people's. A coding is a boolean array [comments, codes]."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Marks = NDArray[np.bool_]


def mean_f1(ours: Marks, theirs: Marks) -> float:
    """The mean over codes of each one's F1."""
    return float(np.diagonal(_f1_of_pairs(ours, theirs)).mean())


def count_error(ours: Marks, theirs: Marks) -> float:
    """The median of |our count / their count - 1|, over the codes that they gave at all."""
    used = theirs.any(axis=0)
    return float(np.median(np.abs(ours.sum(axis=0)[used] / theirs.sum(axis=0)[used] - 1)))


def recovery(nodes: Marks, theirs: Marks) -> float:
    """The mean F1 over their codes, when each is paired with a node of its own so that the sum is greatest."""
    f1 = _f1_of_pairs(nodes, theirs)
    return float(f1[linear_sum_assignment(f1, maximize=True)].sum() / theirs.shape[1])


def _f1_of_pairs(ours: Marks, theirs: Marks) -> NDArray[np.float64]:
    both = ours.T.astype(float) @ theirs
    return 2 * both / np.maximum(1, ours.sum(axis=0)[:, None] + theirs.sum(axis=0))
