"""How far each key point of a summary supports each other one, by what `--scorer` names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit

from kpa.coding.fitting import Fitter
from kpa.frame.records import THEME, KeyPoint, wording_of
from kpa.frame.settings import Settings
from kpa.hierarchy.relations import CountedList
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.matching.names import MULTILINGUAL
from kpa.pipeline.parents import present_parents

LARGE_THEME = 0.02  # of the sentences. Such a theme may be equivalent to another, but is not under one.
LEAST_SUPPORT = 0.4  # a scorer's threshold is for F1, but a reader minds a wrong parent more than a missing one
BARRED = -1000.0  # a score that no gain elsewhere in a tree makes up for


@dataclass(frozen=True)
class Supports:
    """`scores[i, j]` is how far `key_points[i]` supports `key_points[j]`. Relating them pays above `threshold`."""

    key_points: Sequence[KeyPoint]
    scores: np.ndarray
    threshold: float

    def among(self, key_points: Sequence[KeyPoint]) -> "Supports":
        """For some of them, which may have been numbered anew. Any other has scores of 0."""
        known = {_identity(point): place for place, point in enumerate(self.key_points)}
        places = [known.get(_identity(point), -1) for point in key_points]
        return replace(self, key_points=key_points, scores=np.pad(self.scores, (0, 1))[np.ix_(places, places)])


@dataclass(frozen=True)
class KeyPointScorer:
    """`text` is None for an inclusion scorer."""

    name: str
    text: NliScorer | None

    @classmethod
    def load(cls, settings: Settings, *, english: bool) -> "KeyPointScorer":
        name = settings.scorer
        if name in INCLUSION_SCORERS:
            return cls(name, None)
        shipped = "default" if english else MULTILINGUAL
        model = shipped if name in ("auto", "text", "combined") else name
        return cls(name, load_text_scorer(model, settings.precision, revision=settings.scorer_revision))

    def __call__(self, key_points: Sequence[KeyPoint], fitter: Fitter) -> Supports:
        texts, allowed = [wording_of(point) for point in key_points], may_support(key_points)
        matches, least = _matcher_scores(texts, fitter)
        scores, threshold = self._scores(texts, matches, least, allowed)
        is_large = theme_shares(key_points, matches) >= LARGE_THEME
        threshold = max(threshold, LEAST_SUPPORT)
        allowed[is_large] &= scores.T[is_large] > threshold
        return Supports(key_points, np.where(allowed, scores, BARRED), threshold)

    def parent_chances(self, supports: Supports, inclusion: np.ndarray) -> np.ndarray:
        """At `[i, j]`, that a reader would accept `i` under `j`, now that they are counted.

        A scorer that was not fitted to tell, or may read only texts, stands by the present parents. For other pairs it
        gives the mean of the counted inclusion and its score, as a chance.
        """
        points, counted = supports.key_points, counted_list(supports.key_points, inclusion)
        if self.text and self.text.knows_parents and self.name != "text" and counted.allowed.any():
            return self.text.parent_chances(counted)
        chances = np.interp(supports.scores, [0, supports.threshold, 1], [0, EVEN_ODDS, 1])
        return np.where(present_parents(points), 1, counted.allowed * (chances + inclusion) / 2)

    def _scores(
        self, texts: Sequence[str], matches: np.ndarray, least: float, allowed: np.ndarray
    ) -> tuple[np.ndarray, float]:
        if self.text and self.name == "text":
            return self.text(texts), self.text.threshold
        if self.text and self.text.weighs_sentences:
            return self.text.with_sentences(texts, matches, allowed), self.text.config.sentence_threshold
        shared = INCLUSION_SCORERS["bininc" if self.text else self.name](sparse.csr_array(matches * (matches >= least)))
        if self.text:  # the paper's mean
            return (self.text(texts) + shared) / 2, (self.text.threshold + EVEN_ODDS) / 2
        return shared, EVEN_ODDS


def may_support(key_points: Sequence[KeyPoint]) -> np.ndarray:
    """Nothing stands under a key point of another side, and no theme under a claim."""
    is_theme = np.array([point.kind == THEME for point in key_points], bool)
    sides = np.array([point.side or "" for point in key_points], str)
    is_open = is_theme & (sides == "")
    return ((sides[:, None] == sides) | is_open) & (is_theme | ~is_theme[:, None])


def counted_list(key_points: Sequence[KeyPoint], inclusion: np.ndarray) -> CountedList:
    are_themes = np.array([point.kind == THEME for point in key_points])
    allowed = may_support(key_points) & ~np.eye(len(key_points), dtype=bool)
    return CountedList([point.text for point in key_points], are_themes, inclusion, allowed)


def theme_shares(key_points: Sequence[KeyPoint], matches: np.ndarray) -> np.ndarray:
    """Each one's mean score, or 0 for a point. A sentence counts only for its closest theme.

    Otherwise every dish would be large in a file that is about food.
    """
    scores = matches * np.array([[point.kind == THEME] for point in key_points])
    return np.where(scores == scores.max(axis=0), scores, 0).mean(axis=1)


def _identity(point: KeyPoint) -> tuple[str, str | None, str]:
    return point.text, point.side, point.kind


def _matcher_scores(texts: Sequence[str], fitter: Fitter) -> tuple[np.ndarray, float]:
    """What the bi-encoder alone says, as [key points, sentences], and the least score of a match."""
    cosines, scale = fitter.encoder.embed(texts) @ fitter.corpus.sample.embeddings.T, fitter.scale
    return expit(scale.slope * cosines + scale.bias), expit(scale.slope * scale.least + scale.bias)
