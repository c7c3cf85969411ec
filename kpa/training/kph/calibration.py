"""Fitting a trained scorer's weights of relations, and its threshold, on the trees that training left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from kpa.data.labelled_trees import LabelledTree
from kpa.evaluation.relations import THRESHOLDS, best_step, f1, relation_counts
from kpa.hierarchy.build import arrange
from kpa.hierarchy.builders.tncf import tncf
from kpa.hierarchy.relations import (
    BOTH,
    EQUIVALENT,
    OPPOSITE,
    OVER,
    SENTENCES,
    TEXTS,
    UNDER,
    UNRELATED,
    both_ways,
    sentence_features,
    support,
)
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.nli import NliScorer, unread_features, worth_reading
from kpa.matching.matcher import Matcher
from kpa.training.real_texts import sentences_of

FORMAT_VERSION = 4
DECIMALS = 4


def calibrate(
    scorer: NliScorer, trees: Sequence[LabelledTree], matcher: Matcher | None
) -> tuple[ScorerConfig, dict[str, float]]:
    """The calibrated config, and its figures on the `trees`. With a `matcher`, their comments are evidence too."""
    reads = [scorer.candidates(tree.key_points) for tree in trees]
    features = [scorer.text_features(tree.key_points, read) for tree, read in zip(trees, reads, strict=True)]
    relations, scores = {}, {}
    relations[TEXTS], scores[TEXTS] = _fit(trees, features, reads)
    if matcher:
        evidence = [sentence_features(matcher.score(sentences_of(tree.comments), tree.key_points).T) for tree in trees]
        features = [unread_features(tree.key_points, own) for tree, own in zip(trees, evidence, strict=True)]
        others = [~np.eye(len(own), dtype=bool) for own in evidence]
        relations[SENTENCES], scores[SENTENCES] = _fit(trees, features, others)
        reads = list(map(worth_reading, scores[SENTENCES]))
        features = [
            np.dstack([scorer.text_features(tree.key_points, read), own])
            for tree, read, own in zip(trees, reads, evidence, strict=True)
        ]
        relations[BOTH], scores[BOTH] = _fit(trees, features, reads)
    counts = {kind: np.sum(list(map(_sweep, trees, own)), axis=0) for kind, own in scores.items()}
    step = best_step(counts[TEXTS])
    sentence_step = best_step(counts[SENTENCES] + counts[BOTH]) if matcher else step
    measures = {
        f"f1_by_{kind}": float(f1(own[step if kind == TEXTS else sentence_step])) for kind, own in counts.items()
    }
    opposites = np.concatenate([own[tree.opposes] for tree, own in zip(trees, scores[TEXTS], strict=True)])
    measures |= {
        "threshold": float(THRESHOLDS[step]),
        "opposites_related": float(np.mean(opposites > THRESHOLDS[step])),
    }
    config = replace(
        scorer.config,
        format_version=FORMAT_VERSION,
        relations=relations,
        threshold=measures["threshold"],
        sentence_threshold=float(THRESHOLDS[sentence_step]),
    )
    return config, {f"held_out_{name}": value for name, value in measures.items()}


def _fit(
    trees: Sequence[LabelledTree], features: Sequence[np.ndarray], reads: Sequence[np.ndarray]
) -> tuple[dict[str, list[float]], list[np.ndarray]]:
    """The weights for the pairs that are read, and each tree's scores by them."""
    pairs = list(map(both_ways, features, reads))
    labels = np.concatenate([_relations(tree)[read] for tree, read in zip(trees, reads, strict=True)])
    fit = LogisticRegression(solver="newton-cholesky").fit(np.vstack(pairs), labels)
    rows = np.column_stack([fit.coef_, fit.intercept_]).round(DECIMALS)
    weights = dict(zip(fit.classes_.tolist(), rows.tolist(), strict=True))
    scores = [np.zeros(read.shape) for read in reads]
    for own, read, found in zip(scores, reads, pairs, strict=True):
        own[read] = support(found, weights)
    return weights, scores


def _relations(tree: LabelledTree) -> np.ndarray:
    up, down = tree.supports, tree.supports.T
    return np.select([up & down, up, down, tree.opposes], [EQUIVALENT, UNDER, OVER, OPPOSITE], UNRELATED)


def _sweep(tree: LabelledTree, scores: np.ndarray) -> np.ndarray:
    forests = (arrange(tree.key_points, scores, tncf, threshold) for threshold in THRESHOLDS)
    return np.array([relation_counts(forest.related(), tree.supports) for forest in forests])
