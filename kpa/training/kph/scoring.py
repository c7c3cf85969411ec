"""From the flags to a matrix of scores for each list of key points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.match import CorpusScorer, InformedScorer, MatchScorer
from kpa.hierarchy.scorers.stored import read_scores
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.hierarchy.scores import EVEN_ODDS, TextScorer, checked_scores
from kpa.matching.matcher import Matcher
from kpa.tables.reading import read_table
from kpa.training.kph.arguments import PAPER_NLI_MODEL, HierarchyArguments


class ScorerEnsemble:
    """The mean of a run's scorers and columns. Making one loads them all, so that it fails early."""

    def __init__(self, task: HierarchyArguments, key_points: Mapping[str, Sequence[str]], *, trains: bool) -> None:
        self.key_points = key_points
        self.threshold = task.threshold
        sizes = {name: len(texts) for name, texts in key_points.items()}
        self.stored = read_scores(Path(task.scores_file), task.score_column, sizes) if task.scores_file else []
        names = task.scorer or ([] if self.stored or trains else ["default"])
        self.scorers = [_load_scorer(name, task) for name in names]

    def run(self, *trained: TextScorer) -> tuple[list[np.ndarray], float]:
        """A matrix for each list, and the threshold to use where none is tuned."""
        scorers = [*self.scorers, *trained]
        computed = [
            [checked_scores(scorer(texts), len(texts)) for texts in self.key_points.values()] for scorer in scorers
        ]
        means = [np.mean(matrices, axis=0) for matrices in zip(*self.stored, *computed, strict=True)]
        thresholds = [EVEN_ODDS] * len(self.stored) + [scorer.threshold for scorer in scorers]
        return means, float(np.mean(thresholds)) if self.threshold is None else self.threshold


def _load_scorer(name: str, task: HierarchyArguments) -> TextScorer:
    if name == "kpa-match":
        return MatchScorer(Matcher.from_pretrained(task.matcher, precision=task.precision))
    if name in INCLUSION_SCORERS:
        return CorpusScorer(name, *_matcher_and_sentences(task))
    name = PAPER_NLI_MODEL if name == "nli" else name
    scorer = load_text_scorer(name, task.precision, revision=task.scorer_revision, shared=True)
    scorer = replace(scorer, progress="Scoring pairs")
    is_informed = scorer.weighs_sentences and task.key_points_file and task.sentences_file
    return InformedScorer(scorer, *_matcher_and_sentences(task)) if is_informed else scorer


def _matcher_and_sentences(task: HierarchyArguments) -> tuple[Matcher, list[str]]:
    table = read_table(str(task.sentences_file))
    sentences = [text for text in table.columns[table.text_column()] if text.strip()]
    return Matcher.from_pretrained(task.matcher, precision=task.precision), sentences
