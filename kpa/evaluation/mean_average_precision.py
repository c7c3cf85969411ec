"""The mAP of the 2021 Key Point Analysis shared task."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError

UNDECIDED = -1
VARIANTS = ("current", "earlier")
KEPT_SHARE = 0.5
# The official scorer's score for a kept argument that had no prediction: a confident mistake.
MISSING_SCORE = 0.99
RESAMPLES = 1000


@dataclass(frozen=True)
class BestMatch:
    """An argument's best key point: its score (None without a prediction) and its label."""

    arg_id: str
    score: float | None
    label: int


def mean_average_precision(groups: Iterable[Sequence[BestMatch]], variant: str = "current") -> dict[str, float]:
    """Strict, relaxed and average mAP over groups, each the arguments of one topic and stance."""
    if variant not in VARIANTS:
        raise KpaError(f"Unknown variant {variant!r}. Choose from {', '.join(VARIANTS)}.")
    groups = list(groups)
    scored = [_average_precisions(group, variant) for group in groups if len(group) > 1]
    if not scored:
        raise KpaError("mAP keeps half of a group, so it needs a topic and stance with at least two arguments.")
    if len(scored) < len(groups):
        warnings.warn(f"{len(groups) - len(scored)} groups of one argument are left out of mAP.", stacklevel=2)
    strict, relaxed = np.mean(scored, axis=0).tolist()
    return {"map_strict": strict, "map_relaxed": relaxed, "map_avg": (strict + relaxed) / 2}


def bootstrap_interval(groups: Sequence[Sequence[BestMatch]], seed: int = 0) -> dict[str, tuple[float, float]]:
    """95% intervals of the official mAP, from resampling the arguments of each group."""
    generator = np.random.default_rng(seed)
    groups = [sorted(group, key=lambda best: best.arg_id) for group in groups if len(group) > 1]
    draws = [
        mean_average_precision([group[i] for i in generator.integers(len(group), size=len(group))] for group in groups)
        for _ in range(RESAMPLES)
    ]
    return {name: tuple(np.quantile([draw[name] for draw in draws], [0.025, 0.975]).tolist()) for name in draws[0]}


def average_precision(matches: NDArray[np.bool_], scores: NDArray[np.floating]) -> float:
    """What scikit-learn's function gives, without its checks, which would be most of a bootstrap's time."""
    if not matches.any():
        return 0.0
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))  # equal scores pass a threshold together
    found = np.cumsum(matches[order])[ends]
    return float(np.sum(np.diff(found, prepend=0) * found / (ends + 1)) / found[-1])


def _average_precisions(group: Sequence[BestMatch], variant: str) -> list[float]:
    # Ties at the cut go by id, so that the order of rows never matters.
    kept = sorted(group, key=lambda best: (-(best.score or 0.0), best.arg_id))[: int(len(group) * KEPT_SHARE)]
    scores = np.array([MISSING_SCORE if best.score is None else best.score for best in kept])
    labels = np.array([best.label for best in kept])
    return [
        average_precision(matches, scores) * (matches.mean() if variant == "current" else 1)
        for matches in (labels == 1, labels != 0)
    ]


def best_matches(
    predictions: Sequence[Mapping[str, Any]], references: Sequence[Mapping[str, Any]]
) -> list[list[BestMatch]]:
    """Join the records that `evaluate.load("kpa_map")` takes, by `arg_id`, into groups."""
    predicted, expected = _by_id(predictions, "predictions", "scores"), _by_id(references, "references", "labels")
    if unknown := sorted(predicted.keys() - expected.keys()):
        raise KpaError(
            f"{len(unknown)} predictions have an unknown arg_id, such as {unknown[0]!r}. "
            "Check that predictions and references are of the same split."
        )
    known = {key_point for reference in references for key_point in reference["key_point_ids"]}
    groups: dict[Hashable, list[BestMatch]] = defaultdict(list)
    for arg_id, reference in sorted(expected.items()):
        if not set(reference["labels"]) <= {1, 0, UNDECIDED}:
            raise KpaError(f"The labels of {arg_id!r} must each be 1, 0 or {UNDECIDED} (undecided).")
        groups[reference["topic"], reference["stance"]].append(_best(predicted.get(arg_id), reference, known))
    if ignored := {key_point for record in predictions for key_point in record["key_point_ids"]} - known:
        warnings.warn(f"{len(ignored)} unknown key point ids, such as {min(ignored)!r}, are ignored.", stacklevel=2)
    if missing := sum(best.score is None for group in groups.values() for best in group):
        warnings.warn(f"{missing} arguments have no prediction, and count as mistakes.", stacklevel=2)
    return list(groups.values())


def _best(prediction: Mapping[str, Any] | None, reference: Mapping[str, Any], known: set[str]) -> BestMatch:
    arg_id = reference["arg_id"]
    pairs = list(zip(prediction["key_point_ids"], prediction["scores"], strict=True)) if prediction else []
    if any(score is None or not np.isfinite(score) for _, score in pairs):
        raise KpaError(f"A score of {arg_id!r} is NaN, infinite or missing. Give a number, or leave the pair out.")
    pairs = [(key_point, score) for key_point, score in pairs if key_point in known]
    if not pairs:
        return BestMatch(arg_id, None, 0)
    key_point, score = max(pairs, key=lambda pair: pair[1])
    labels = dict(zip(reference["key_point_ids"], reference["labels"], strict=True))
    # A known key point of another group has no label, and the official scorer takes that as undecided.
    return BestMatch(arg_id, score, labels.get(key_point, UNDECIDED))


def _by_id(records: Sequence[Mapping[str, Any]], kind: str, values: str) -> dict[str, Mapping[str, Any]]:
    found: dict[str, Mapping[str, Any]] = {}
    for record in records:
        arg_id = record["arg_id"]
        if arg_id in found:
            raise KpaError(f"The {kind} hold the arg_id {arg_id!r} twice. Give one record for each argument.")
        if len(record["key_point_ids"]) != len(record[values]):
            raise KpaError(f"In the {kind}, key_point_ids and {values} of {arg_id!r} differ in length.")
        if repeated := [key_point for key_point, count in Counter(record["key_point_ids"]).items() if count > 1]:
            raise KpaError(f"In the {kind}, {arg_id!r} has the key point id {repeated[0]!r} twice. Give it once.")
        found[arg_id] = record
    return found
