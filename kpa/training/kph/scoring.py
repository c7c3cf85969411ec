"""From the flags to a matrix of scores for each list of key points."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.match import CorpusScorer, InformedScorer, MatchScorer
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scorers.stored import read_scores
from kpa.hierarchy.scorers.text import load_text_scorer, warn_of_other_languages
from kpa.hierarchy.scores import EVEN_ODDS, checked_scores
from kpa.matching.matcher import Matcher
from kpa.matching.names import SHIPPED
from kpa.runtime.loading import warn_of_idle_revision
from kpa.text.language import ENGLISH, has_much_foreign
from kpa.training.kph.arguments import PAPER_NLI_MODEL, HierarchyArguments, ScorerArguments
from kpa.training.kph.texts import read_texts

logger = logging.getLogger(__name__)

TextScorer = NliScorer | MatchScorer | CorpusScorer | InformedScorer
MATCHING = ("kpa-match", *INCLUSION_SCORERS)  # the scorers that are only a matcher's work


class ScorerEnsemble:
    """The mean of a run's scorers and columns. Making one loads all but any in `training`, so that it fails early."""

    def __init__(
        self, task: HierarchyArguments, key_points: Mapping[str, Sequence[str]], training: ScorerArguments | None
    ) -> None:
        self.task, self.key_points, self.training = task, key_points, training
        self.stored = read_scores(Path(task.scores_file), task.score_column, key_points) if task.scores_file else []
        names = task.scorer or ([] if self.stored or training else ["default"])
        if "default" in names:
            warn_of_other_languages(chain.from_iterable(key_points.values()))
        if all(name in MATCHING for name in names):  # any other scorer says so as it is loaded
            warn_of_idle_revision("the scorer", task.scorer_revision)
        self.sentences = _sentences(task.sentences_file) if task.sentences_file and task.key_points_file else None
        self.scorers = [self._load(name) for name in names]

    def run(self, *trained: NliScorer) -> tuple[list[np.ndarray], float]:
        """A matrix for each list, and the threshold to use where none is tuned."""
        scorers = [*self.scorers, *map(self._informed, trained)]
        if self.task.sentences_file and not any(isinstance(one, CorpusScorer | InformedScorer) for one in scorers):
            logger.warning("--sentences_file has no effect: it needs --key_points_file and a scorer that weighs it.")
        matches = any(isinstance(one, MatchScorer | CorpusScorer | InformedScorer) for one in scorers)
        if self.task.matcher != "default" and not (matches or (self.training and self.training.uses_matcher)):
            logger.warning("--matcher has no effect: neither a scorer nor the training uses it.")
        if self.stored and self.task.key_points_file and self.task.threshold is None:
            logger.warning(
                "Stored scores have no threshold, so theirs is taken as %s. To build as an earlier run did, "
                "give --threshold the one in its all_results.json.",
                EVEN_ODDS,
            )
        computed = [
            [checked_scores(scorer(texts), len(texts)) for texts in self.key_points.values()] for scorer in scorers
        ]
        means = [np.mean(matrices, axis=0) for matrices in zip(*self.stored, *computed, strict=True)]
        thresholds = [EVEN_ODDS] * len(self.stored) + [scorer.threshold for scorer in scorers]
        return means, float(np.mean(thresholds)) if self.task.threshold is None else self.task.threshold

    @cached_property
    def _matcher(self) -> Matcher:
        matcher = Matcher.from_pretrained(self.task.matcher, precision=self.task.precision)
        is_english = matcher.languages == (ENGLISH,) if matcher.languages else self.task.matcher in SHIPPED
        if is_english and has_much_foreign(chain.from_iterable(self.key_points.values())):
            logger.warning("Many key points are not in English, and the matcher is. Use --matcher multilingual.")
        return matcher

    def _load(self, name: str) -> TextScorer:
        if name == "kpa-match":
            return MatchScorer(self._matcher)
        if name in INCLUSION_SCORERS:
            return CorpusScorer(name, self._matcher, self.sentences or [])
        name = PAPER_NLI_MODEL if name == "nli" else name
        scorer = load_text_scorer(name, self.task.precision, revision=self.task.scorer_revision, shared=True)
        return self._informed(replace(scorer, progress="Scoring pairs"))

    def _informed(self, scorer: NliScorer) -> TextScorer:
        if scorer.weighs_sentences and self.sentences is not None:
            return InformedScorer(scorer, self._matcher, self.sentences)
        return scorer


def _sentences(file: str) -> list[str]:
    return [text for text in read_texts(file) if text.strip()]
