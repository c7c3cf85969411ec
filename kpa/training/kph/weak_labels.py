"""Weak labels: summarise unlabelled corpora, and let a scorer label the pairs of their key points."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy import sparse

from kpa.data.groups import groups_of_pairs
from kpa.data.loading import load_dataset
from kpa.errors import KpaError
from kpa.frame.editing import CodeFrame
from kpa.frame.records import KeyPoint
from kpa.frame.settings import Settings
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.comments import read_comments
from kpa.pipeline.models import Models
from kpa.pipeline.summarizer import Summarizer
from kpa.summary.summary import Summary
from kpa.tables.advice import other_file
from kpa.tables.objects import table_of
from kpa.tables.table import PLAIN_COLUMN
from kpa.training.kph.arguments import HierarchyArguments, ScorerArguments
from kpa.training.kph.pairs import Pair
from kpa.training.kph.texts import read_texts

logger = logging.getLogger(__name__)

Labeller = Callable[[Summary, Sequence[KeyPoint]], np.ndarray]


def weak_pairs(scorer: ScorerArguments, task: HierarchyArguments, seed: int) -> list[Pair]:
    """Every pair that the labeller calls entailment, and a sample of the rest."""
    corpora = dict(_corpora(scorer))
    label = _labeller(scorer, task.precision)
    summarize = _summarizing(task)
    pairs: list[Pair] = []
    for name, comments in corpora.items():
        try:
            with other_file(name):
                summary = summarize(comments)
        except KpaError as error:
            raise KpaError(f"Could not summarise {name}: {error}") from None
        found = _labelled_pairs(summary, label) if summary.key_points else []
        logger.info("%s: %d key points, %d positive pairs", name, len(summary.key_points), _positives(found))
        pairs += found
    if not _positives(pairs):
        raise KpaError("No pair of key points got a positive weak label. Add larger or more corpora.")
    return downsample(pairs, scorer.negatives_per_positive, seed)


def _summarizing(task: HierarchyArguments) -> Callable[[list[str]], Summary]:
    """With its models loaded once. Fine key points overlap, which gives positive pairs.

    No trained text scorer or judge may shape the labels: as in the paper, they come from the matcher's matches.
    """
    settings = Settings(
        PLAIN_COLUMN, model=task.matcher, precision=task.precision, granularity="fine", scorer="bininc", judge="none"
    )
    summarizer = Summarizer(Models(settings, None, progress=False, shared=False), CodeFrame())
    return lambda comments: summarizer(read_comments(table_of(comments), settings))


def _labelled_pairs(summary: Summary, label: Labeller) -> list[Pair]:
    """Every ordered pair of wordings of one side, positive where its score is above even odds."""
    # A summary has merged the key points that include each other, and those are its equivalent pairs.
    points = [replace(point, text=text) for point in summary.key_points for text in (point.text, *point.other_wordings)]
    scores = label(summary, points)
    return [
        Pair(specific.text, general.text, bool(scores[i, j] > EVEN_ODDS))
        for (i, specific), (j, general) in permutations(enumerate(points), 2)
        if specific.side == general.side
    ]


def downsample(pairs: Sequence[Pair], negatives_per_positive: int, seed: int) -> list[Pair]:
    """All positives, and at most so many negatives for each."""
    positives = [pair for pair in pairs if pair.supports]
    negatives = [pair for pair in pairs if not pair.supports]
    kept = min(len(negatives), negatives_per_positive * len(positives))
    return positives + random.Random(seed).sample(negatives, kept)


def _match_matrix(summary: Summary) -> sparse.csr_array:
    """The scores of the matches, as [key points, sentences]."""
    column = {(span.row, span.start): place for place, span in enumerate(summary.sentences)}
    rows = [match.key_point_id for match in summary.matches]
    columns = [column[match.row, match.start] for match in summary.matches]
    scores = [match.score for match in summary.matches]
    return sparse.csr_array((scores, (rows, columns)), shape=(len(summary.key_points), len(column)))


def _positives(pairs: Sequence[Pair]) -> int:
    return sum(pair.supports for pair in pairs)


def _labeller(scorer: ScorerArguments, precision: str) -> Labeller:
    if scorer.weak_labels in INCLUSION_SCORERS:
        include = INCLUSION_SCORERS[scorer.weak_labels]
        return lambda summary, points: include(_match_matrix(summary)[[point.id for point in points]])
    nli = load_text_scorer(scorer.model_name_or_path, precision, revision=scorer.model_revision)
    return lambda _, points: nli([point.text for point in points])


def _corpora(scorer: ScorerArguments) -> Iterator[tuple[str, list[str]]]:
    if scorer.corpora_dir:
        files = scorer.corpus_files()
        if not files:
            raise KpaError(f"--corpora_dir {scorer.corpora_dir} is no folder with files. Put one corpus in each.")
        for file in files:
            yield str(file), read_texts(file)
    if scorer.argkp_corpora:
        for group in groups_of_pairs(load_dataset("argkp")["train"]):
            yield f"{group.topic} ({group.stance:+d})", list(group.arguments.values())
