"""Setting a trained scorer's weights and threshold on the written subjects that training left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from kpa.data.written_trees import WrittenSubject
from kpa.evaluation.relations import THRESHOLDS, best_step, f1
from kpa.hierarchy.forest import Hierarchy
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.training.kph.evaluation import sweep
from kpa.training.kph.pairs import Pair
from kpa.training.kph.written_pairs import opposite_pairs, side_hierarchies


def calibrate(scorer: NliScorer, subjects: Sequence[WrittenSubject]) -> tuple[ScorerConfig, dict[str, float]]:
    """The calibrated config, its F1 with TNCF there, and the share of opposites that it relates."""
    golds = [gold for subject in subjects for gold in side_hierarchies(subject)]
    opposites = [pair for subject in subjects for pair in opposite_pairs(subject)]
    read = [scorer.candidates(gold.key_points) for gold in golds]
    groups = [*map(_pairs, golds, read), opposites]
    pairs = [pair for group in groups for pair in group]
    features = scorer.features([(pair.specific, pair.general) for pair in pairs])
    fit = LogisticRegression(C=np.inf).fit(features, [pair.supports for pair in pairs])
    ends = np.cumsum([len(group) for group in groups[:-1]])
    *found, opposite_scores = np.split(fit.predict_proba(features)[:, 1], ends)

    counts = np.zeros((len(THRESHOLDS), 3))
    for gold, where, values in zip(golds, read, found, strict=True):
        scores = np.zeros(where.shape)
        scores[where] = values
        counts += sweep(gold, scores, "tncf")
    step = best_step(counts)
    config = replace(
        scorer.config,
        threshold=float(THRESHOLDS[step]),
        entailment_weight=float(fit.coef_[0, 0]),
        similarity_weight=float(fit.coef_[0, 1]),
        bias=float(fit.intercept_[0]),
    )
    related = float(np.mean(opposite_scores > config.threshold))
    measures = {"threshold": config.threshold, "f1": float(f1(counts[step])), "opposites_related": related}
    return config, {f"written_{name}": value for name, value in measures.items()}


def _pairs(gold: Hierarchy, wanted: np.ndarray) -> list[Pair]:
    related = gold.forest.related()
    return [Pair(gold.key_points[i], gold.key_points[j], bool(related[i, j])) for i, j in np.argwhere(wanted)]
