"""Scoring a split with a matcher, and the measures of the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED, BestMatch, average_precision, mean_average_precision
from kpa.matching.bundle import ModelBundle
from kpa.matching.loading import RunningModel
from kpa.matching.matcher import Matcher, matcher_of
from kpa.runtime.torch_engine import TorchEngine


@dataclass(frozen=True)
class ScoredSplit:
    """`scores` holds a matrix [arguments, key points] for each group."""

    groups: Sequence[Group]
    scores: Sequence[NDArray[np.float64]]
    truncated: int = 0

    @property
    def has_labels(self) -> bool:
        return any(group.has_labels for group in self.groups)

    def predictions(self) -> dict[str, dict[str, float]]:
        """In the shared task's format."""
        return {
            arg_id: dict(zip(group.key_points, row, strict=True))
            for group, scores in zip(self.groups, self.scores, strict=True)
            for arg_id, row in zip(group.arguments, scores.tolist(), strict=True)
        }

    def of_labelled(self, matrices: Sequence[np.ndarray]) -> np.ndarray:
        """The labelled pairs' entries, out of one matrix for each group."""
        pairs = zip(self.groups, matrices, strict=True)
        return np.concatenate([matrix[group.labels != UNDECIDED] for group, matrix in pairs])

    def labelled(self) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
        return self.of_labelled([group.labels for group in self.groups]), self.of_labelled(self.scores)

    def best_matches(self, *, labelled_only: bool = False) -> list[list[BestMatch]]:
        """A group with no label at all is only predicted: it would count as 0 in strict mAP, and as 1 in relaxed."""
        found = []
        for group, scores in zip(self.groups, self.scores, strict=True):
            if not group.has_labels:
                continue
            allowed = np.where((group.labels != UNDECIDED) | (not labelled_only), scores, -np.inf)
            best = zip(group.arguments, allowed.max(axis=1), group.labels, allowed.argmax(axis=1), strict=True)
            found.append([BestMatch(name, score, labels[at]) for name, score, labels, at in best if score >= 0])
        return found

    def measures(self) -> dict[str, float]:
        """Those that need no threshold: loss and average precision over labelled pairs, and mAP."""
        labels, scores = self.labelled()
        likelihoods = np.where(labels == 1, scores, 1 - scores).clip(min=1e-12)
        return {
            "loss": float(-np.log(likelihoods).mean()),
            "pair_ap": average_precision(labels == 1, scores),
            **mean_average_precision(self.best_matches()),
        }


def matcher_in_memory(bundle: ModelBundle, precision: str) -> Matcher:
    """The model as it is being trained, with its work shared between the processes."""
    engine = TorchEngine(bundle.network(), precision, shared=True)
    fused_logits = bundle.fused_logits if bundle.fusion else None
    return matcher_of(RunningModel(engine, bundle.model.config.to_dict(), fused_logits))


def score_split(matcher: Matcher, groups: Sequence[Group]) -> ScoredSplit:
    matcher.engine.truncated.clear()
    scores = [
        matcher.score(group.arguments.values(), group.key_points.values(), group.topic, group.stance)
        for group in groups
    ]
    return ScoredSplit(groups, scores, len(matcher.engine.truncated))
