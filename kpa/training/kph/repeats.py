"""Fitting how a scorer tells that two counted key points are one. `data_scripts/labelled_repeats` has the labels."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from kpa.data.frame_files import data_files, texts_at
from kpa.data.wordings import comments_of
from kpa.frame.records import THEME
from kpa.hierarchy.relations import EQUIVALENT, CountedPair
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.text.casing import Casing
from kpa.training.kph.calibration import with_weights_for_counts

LABELS = REPEAT, CLOSE, DISTINCT = "repeat", "close", "distinct"

Labelled = tuple[CountedPair, str, str]  # with its label and its source


def labelled_repeats() -> Iterator[Labelled]:
    for file in data_files("labelled_repeats", "labels"):
        stored = json.loads(file.read_bytes())
        comments, spans = comments_of(stored["source"]), [span for pair in stored["pairs"] for span in pair[:2]]
        texts = map(Casing(comments).tidy, texts_at(spans, comments, file, stored))
        for _, _, kind, dice, label in stored["pairs"]:
            yield CountedPair(next(texts), next(texts), kind == THEME, dice), label, stored["source"]


def with_repeats(scorer: NliScorer, labelled: Sequence[Labelled]) -> tuple[NliScorer, dict[str, float]]:
    """The scorer with those weights, and how many pairs of each label are merged by a fit without their source."""
    pairs, labels, sources = zip(*labelled, strict=True)
    features, are_repeats = scorer.repeat_features(pairs), np.array(labels) == REPEAT
    model = LogisticRegression(C=10, solver="newton-cholesky")
    merged = cross_val_predict(model, features, are_repeats, groups=sources, cv=LeaveOneGroupOut())
    measures = {f"held_out_merged_{name}": float(merged[np.array(labels) == name].sum()) for name in LABELS}
    return with_weights_for_counts(scorer, EQUIVALENT, model.fit(features, are_repeats)), measures
