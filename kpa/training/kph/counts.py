"""Fitting how a scorer relates counted key points: which is whose parent, and which two are one.

`data_scripts/labelled_parents` and `data_scripts/labelled_repeats` have the labels.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from kpa.data.frame_files import data_files, texts_at
from kpa.data.labelled_parents import labelled_parents
from kpa.data.wordings import comments_of
from kpa.frame.records import THEME, KeyPoint
from kpa.hierarchy.relations import COUNTS, EQUIVALENT, UNDER, CountedList, CountedPair
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.evidence import inclusion_of
from kpa.pipeline.relating import counted_list
from kpa.pipeline.repeats import READILY
from kpa.text.casing import Casing
from kpa.training.kph.calibration import DECIMALS

LABELS = REPEAT, CLOSE, DISTINCT = "repeat", "close", "distinct"
LabelledPair = tuple[CountedPair, str, str]  # with its label and its source
LabelledList = tuple[CountedList, np.ndarray, str]  # with whether each may stand under each, and its source


def labelled_lists() -> Iterator[LabelledList]:
    for own in labelled_parents():
        tidy, labelled = Casing(own.comments).tidy, own.key_points
        points = [KeyPoint(id, tidy(one.text), kind=one.kind, side=one.side) for id, one in enumerate(labelled)]
        is_under = np.array([np.isin(range(len(labelled)), one.parents) for one in labelled])
        yield counted_list(points, inclusion_of([one.sentences for one in labelled])), is_under, own.source


def with_parents(scorer: NliScorer, labelled: Sequence[LabelledList]) -> tuple[NliScorer, dict[str, float]]:
    """The scorer with those weights, and how well a fit without a pair's source ranks the pairs that it reads."""
    rows, labels, sources = [], [], []
    for counted, is_under, source in labelled:
        read, own = scorer.parent_features(counted)
        rows.append(own)
        labels += is_under[read].tolist()
        sources += [source] * len(own)
    fit, held_out = _fitted(np.vstack(rows), labels, sources)
    measures = {"held_out_parents_average_precision": float(average_precision_score(labels, held_out))}
    return _with_weights(scorer, UNDER, fit), measures


def labelled_repeats() -> Iterator[LabelledPair]:
    for file in data_files("labelled_repeats", "labels"):
        stored = json.loads(file.read_bytes())
        comments, spans = comments_of(stored["source"]), [span for pair in stored["pairs"] for span in pair[:2]]
        texts = map(Casing(comments).tidy, texts_at(spans, comments, file, stored))
        for _, _, kind, dice, label in stored["pairs"]:
            yield CountedPair(next(texts), next(texts), kind == THEME, dice), label, stored["source"]


def with_repeats(scorer: NliScorer, labelled: Sequence[LabelledPair]) -> tuple[NliScorer, dict[str, float]]:
    """The scorer with those weights, and how many pairs of each label are merged by a fit without their source."""
    pairs, labels, sources = zip(*labelled, strict=True)
    fit, held_out = _fitted(scorer.repeat_features(pairs), [label == REPEAT for label in labels], sources)
    measures = {
        f"held_out_{how}_{name}": float((held_out[np.array(labels) == name] > least).sum())
        for how, least in (("merged", EVEN_ODDS), ("readily_merged", READILY))
        for name in LABELS
    }
    return _with_weights(scorer, EQUIVALENT, fit), measures


def _fitted(
    features: np.ndarray, labels: Sequence[bool], sources: Sequence[str]
) -> tuple[LogisticRegression, np.ndarray]:
    """The fit to all rows, and each row's chance by a fit without its source."""
    model = LogisticRegression(C=10, solver="newton-cholesky")
    held_out = cross_val_predict(model, features, labels, groups=sources, cv=LeaveOneGroupOut(), method="predict_proba")
    return model.fit(features, labels), held_out[:, 1]


def _with_weights(scorer: NliScorer, relation: str, fit: LogisticRegression) -> NliScorer:
    weights = np.append(fit.coef_, fit.intercept_).round(DECIMALS).tolist()
    relations = scorer.config.relations
    relations = relations | {COUNTS: relations.get(COUNTS, {}) | {relation: weights}}
    return replace(scorer, config=replace(scorer.config, relations=relations))
