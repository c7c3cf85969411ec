"""ThinkP's protocol: a summary's threshold is chosen on other summaries, never on itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kpa.evaluation.relations import (
    THRESHOLDS,
    auc,
    best_step,
    by_domain,
    f1,
    in_one_spelling,
    local_counts,
    relation_counts,
)
from kpa.hierarchy.build import arrange, build_hierarchy
from kpa.hierarchy.builders import find_builder
from kpa.hierarchy.forest import Hierarchy
from kpa.hierarchy.jsonl import Topic

OWN_STEP = len(THRESHOLDS)  # the place of the scorer's own in `Scored.thresholds`


@dataclass(frozen=True)
class Scored:
    """Gold topics with a matrix of scores each, and the scorer's own threshold."""

    topics: Sequence[Topic]
    scores: Sequence[np.ndarray]
    threshold: float

    @property
    def domains(self) -> list[str]:
        return in_one_spelling([topic.domain for topic in self.topics])

    @property
    def thresholds(self) -> np.ndarray:
        """Those to tune among, then the scorer's own."""
        return np.append(THRESHOLDS, self.threshold)


@dataclass(frozen=True)
class Built:
    """One builder's measures, and its hierarchy and leave-one-out threshold for each topic."""

    measures: dict[str, float]
    topics: list[Topic]
    thresholds: dict[str, float]


def evaluate_scores(scored: Scored) -> tuple[dict[str, float], np.ndarray]:
    """The AUC and F1 of the scores with no forest, and their counts for each topic at `THRESHOLDS`."""
    golds = [topic.hierarchy.forest.related() for topic in scored.topics]
    counts = np.array([local_counts(*pair, scored.thresholds) for pair in zip(scored.scores, golds, strict=True)])
    steps = _tuned_steps(counts, _rest_of_domain(scored.domains), lowest=True)
    curves = counts[:, :OWN_STEP]
    measures = by_domain("auc", auc, curves, scored.domains)
    return measures | by_domain("local_f1", f1, _at(counts, steps), scored.domains), curves


def evaluate_builder(scored: Scored, builder: str) -> Built:
    """F1 at thresholds from the rest of each domain, from the other domains, and from the scorer."""
    golds = [topic.hierarchy for topic in scored.topics]
    counts = np.array([sweep(*pair, builder, scored.thresholds) for pair in zip(golds, scored.scores, strict=True)])
    domains = np.array(scored.domains)
    steps = {
        "f1": _tuned_steps(counts, _rest_of_domain(scored.domains)),
        "cross_domain_f1": _tuned_steps(counts, domains[:, None] != domains),
        "own_threshold_f1": [OWN_STEP] * len(counts),
    }
    measures: dict[str, float] = {}
    for name, chosen in steps.items():
        measures |= by_domain(name, f1, _at(counts, chosen), scored.domains)
    topics, thresholds = [], {}
    for topic, scores, step in zip(scored.topics, scored.scores, steps["f1"], strict=True):
        thresholds[topic.name] = threshold = float(scored.thresholds[step])
        built = build_hierarchy(topic.hierarchy.key_points, scores=scores, threshold=threshold, builder=builder)
        topics.append(replace(topic, hierarchy=built))
    return Built(measures, topics, thresholds)


def sweep(gold: Hierarchy, scores: np.ndarray, builder: str, thresholds: np.ndarray) -> np.ndarray:
    """The counts of a builder's forest at each threshold."""
    build, related = find_builder(builder), gold.forest.related()
    forests = (arrange(gold.key_points, scores, build, threshold) for threshold in thresholds)
    return np.array([relation_counts(forest.related(), related) for forest in forests])


def _rest_of_domain(domains: Sequence[str]) -> np.ndarray:
    return (np.array(domains)[:, None] == np.array(domains)) & ~np.eye(len(domains), dtype=bool)


def _tuned_steps(counts: np.ndarray, peers: np.ndarray, *, lowest: bool = False) -> list[int]:
    """For each topic, the best place in `THRESHOLDS` on its row of `peers`, or `OWN_STEP` if it has none."""
    return [best_step(counts[row, :OWN_STEP].sum(axis=0), lowest=lowest) if row.any() else OWN_STEP for row in peers]


def _at(counts: np.ndarray, steps: Sequence[int]) -> np.ndarray:
    return counts[np.arange(len(counts)), steps]
