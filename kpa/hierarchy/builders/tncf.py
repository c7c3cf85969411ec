"""Tree, node and component fix: local search for the highest sum of score - threshold over related pairs."""

import numpy as np

from kpa.hierarchy.builders.reduced_forest import reduced_forest
from kpa.hierarchy.forest import NO_PARENT, Forest


def tncf(scores: np.ndarray, threshold: float) -> Forest:
    """Start from the reduced forest, and move key points and clusters to their best places until none gains.

    The result depends on the order of the moves, so that comes from the scores and not from the
    input: the most general key point, which has the highest column sum, goes first.
    """
    # Imported here because numba is slow to import, and no other builder needs it.
    from kpa.hierarchy.builders.reinsertion import improve

    gains = np.array(scores, dtype=np.float64, order="C") - threshold
    np.fill_diagonal(gains, 0)
    labels, start = reduced_forest(scores, threshold).to_labels()
    parents = np.full(len(scores), NO_PARENT, dtype=np.int64)
    parents[: len(start)] = start
    improve(gains, np.argsort(-gains.sum(axis=0), kind="stable"), labels, parents)
    return Forest.from_labels(labels, parents)
