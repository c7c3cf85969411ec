"""How well predicted relations between key points agree with the gold ones (Cattan et al. 2023).

A summary's relations are a boolean [n, n] array with a false diagonal. Its counts are three
numbers along the last axis: the pairs related in both, in the prediction, and in the gold.
"""

from collections.abc import Callable, Sequence

import numpy as np

THRESHOLDS = np.arange(101) / 100
# Below this recall, precision rests on a few pairs and is mostly noise.
LEAST_RECALL = 0.1
# The paper's area starts at the first recall that occurs from there on, which in its scores is never as late as this.
LATE_RECALL = 0.2


def relation_counts(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The counts of one summary."""
    return np.array([np.count_nonzero(pairs) for pairs in (predicted & gold, predicted, gold)])


def local_counts(scores: np.ndarray, gold: np.ndarray, thresholds: np.ndarray = THRESHOLDS) -> np.ndarray:
    """The counts at each threshold, with no forest: a pair is related where its score reaches it."""
    distinct = ~np.eye(len(gold), dtype=bool)
    return np.array([relation_counts((scores >= threshold) & distinct, gold) for threshold in thresholds])


def precision(counts: np.ndarray) -> np.ndarray:
    """The share of predicted pairs that are gold, or 0 with none."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def recall(counts: np.ndarray) -> np.ndarray:
    """The share of gold pairs that are predicted, or 0 with none."""
    return counts[..., 0] / np.maximum(counts[..., 2], 1)


def f1(counts: np.ndarray) -> np.ndarray:
    """The harmonic mean of precision and recall."""
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def precision_recall_curve(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the counts at each threshold: the recalls that occur, rising, and the best precision at each."""
    recalls, places = np.unique(recall(counts), return_inverse=True)
    precisions = np.zeros(len(recalls))
    np.maximum.at(precisions, places, precision(counts))
    return recalls, precisions


def auc(counts: np.ndarray) -> float:
    """The area under that curve from `LEAST_RECALL` on, by trapezoids. One that starts late is level until then."""
    recalls, precisions = precision_recall_curve(counts)
    kept = recalls >= LEAST_RECALL
    recalls, precisions = recalls[kept], precisions[kept]
    if kept.any() and recalls[0] >= LATE_RECALL:
        recalls, precisions = np.r_[LEAST_RECALL, recalls], np.r_[precisions[0], precisions]
    return float(np.trapezoid(precisions, recalls))


def best_step(counts: np.ndarray, *, lowest: bool = False) -> int:
    """From the counts at each threshold, the place of the best F1: on a tie the highest, or the lowest."""
    scores = f1(counts)
    return int(np.flatnonzero(scores == scores.max())[0 if lowest else -1])


def in_one_spelling(domains: Sequence[str]) -> list[str]:
    """Domains that differ only in case are one, since their measures have one name."""
    spellings = {domain.lower(): domain for domain in sorted(domains, reverse=True)}
    return [spellings[domain.lower()] for domain in domains]


def pool_by_domain(counts: np.ndarray, domains: Sequence[str]) -> dict[str, np.ndarray]:
    """Add up the counts, which have one row a summary, within each domain."""
    domains = in_one_spelling(domains)
    return {domain: counts[np.array(domains) == domain].sum(axis=0) for domain in sorted(set(domains))}


def by_domain(
    name: str, measure: Callable[[np.ndarray], np.ndarray | float], counts: np.ndarray, domains: Sequence[str]
) -> dict[str, float]:
    """A measure of each domain's pooled counts as `NAME_DOMAIN`, and their mean as `NAME`."""
    pooled = pool_by_domain(counts, domains)
    values = {f"{name}_{domain.lower()}": float(measure(pooled[domain])) for domain in pooled}
    return {name: float(np.mean(list(values.values()))), **values}
