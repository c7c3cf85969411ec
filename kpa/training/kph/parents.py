"""Fitting how a scorer chooses a counted key point's parent. `data_scripts/labelled_parents` has the labels."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from kpa.data.labelled_parents import labelled_parents
from kpa.frame.records import KeyPoint
from kpa.hierarchy.relations import UNDER, CountedList
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.pipeline.evidence import inclusion_of
from kpa.pipeline.relating import counted_list
from kpa.text.casing import Casing
from kpa.training.kph.calibration import with_weights_for_counts

Labelled = tuple[CountedList, np.ndarray, str]  # with whether each may stand under each, and its source


def labelled_lists() -> Iterator[Labelled]:
    for own in labelled_parents():
        tidy, labelled = Casing(own.comments).tidy, own.key_points
        points = [KeyPoint(id, tidy(one.text), kind=one.kind, side=one.side) for id, one in enumerate(labelled)]
        is_under = np.array([np.isin(range(len(labelled)), one.parents) for one in labelled])
        yield counted_list(points, inclusion_of([one.sentences for one in labelled])), is_under, own.source


def with_parents(scorer: NliScorer, labelled: Sequence[Labelled]) -> tuple[NliScorer, dict[str, float]]:
    """The scorer with those weights, and how well a fit without a pair's source ranks the pairs that it reads."""
    rows, labels, sources = [], [], []
    for counted, is_under, source in labelled:
        read, own = scorer.parent_features(counted)
        rows.append(own)
        labels += is_under[read].tolist()
        sources += [source] * len(own)
    model, features = LogisticRegression(C=10, solver="newton-cholesky"), np.vstack(rows)
    held_out = cross_val_predict(model, features, labels, groups=sources, cv=LeaveOneGroupOut(), method="predict_proba")
    measures = {"held_out_parents_average_precision": float(average_precision_score(labels, held_out[:, 1]))}
    return with_weights_for_counts(scorer, UNDER, model.fit(features, labels)), measures
