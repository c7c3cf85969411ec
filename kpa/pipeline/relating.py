"""How far each key point of a summary supports each other one, by what `--scorer` names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from kpa.coding.fitting import Fitter
from kpa.frame.records import THEME, KeyPoint
from kpa.frame.settings import Settings
from kpa.hierarchy.relations import SENTENCES, sentence_features
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.nli import NliScorer, by_sentences
from kpa.hierarchy.scorers.text import load_text_scorer, scorer_folder
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.text.sampling import stable_sample

SAMPLE = 10_000  # sentences, as evidence
POINT_CAUTION, WANTS_A_THEME = 0.6, 1.0  # for a point under a point, and under a theme
LARGE_THEME, MOST_CAUTION = 0.015, 7  # a theme with that share of the sentences, or more, should rather be a root
SURE, SPAN = 0.01, 30  # how near 0 and 1 a score may come, and the log-odds that make one unit for the builders
BARRED = -1000.0  # a score that no gain elsewhere in a tree makes up for


@dataclass(frozen=True)
class KeyPointScorer:
    """`text` is None for an inclusion scorer, and for comments in a language that the network can't read."""

    name: str
    text: NliScorer | None

    @classmethod
    def load(cls, settings: Settings, *, english: bool) -> "KeyPointScorer":
        name = settings.scorer
        if name in INCLUSION_SCORERS or (name == "auto" and not english):
            return cls(name, None)
        model = "default" if name in ("auto", "text", "combined") else name
        return cls(name, load_text_scorer(model, settings.precision, revision=settings.scorer_revision))

    def __call__(self, key_points: Sequence[KeyPoint], fitter: Fitter) -> np.ndarray:
        """Scores for a threshold of even odds. They go by log-odds, so that good pairs don't carry a very bad one."""
        texts, allowed = [point.text for point in key_points], may_support(key_points)
        matches, least = _matcher_scores(texts, fitter)
        scores, threshold = self._scores(texts, matches, least, allowed)
        log_odds = logit(scores.clip(SURE, 1 - SURE)) - logit(np.clip(threshold, SURE, 1 - SURE))
        return np.where(allowed, EVEN_ODDS + (log_odds - _caution(key_points, matches)) / SPAN, BARRED)

    def _scores(
        self, texts: Sequence[str], matches: np.ndarray, least: float, allowed: np.ndarray
    ) -> tuple[np.ndarray, float]:
        if self.text and self.name == "text":
            return self.text(texts), self.text.threshold
        if self.text and self.text.weighs_sentences:
            return self.text.with_sentences(texts, matches, allowed), self.text.config.sentence_threshold
        if self.name == "auto":
            config = ScorerConfig.read(scorer_folder("default"))
            scores = by_sentences(texts, sentence_features(matches), config.relations[SENTENCES])
            return scores, config.sentence_threshold
        shared = INCLUSION_SCORERS["bininc" if self.text else self.name](sparse.csr_array(matches * (matches >= least)))
        if self.text:  # the paper's mean
            return (self.text(texts) + shared) / 2, (self.text.threshold + EVEN_ODDS) / 2
        return shared, EVEN_ODDS


def may_support(key_points: Sequence[KeyPoint]) -> np.ndarray:
    """Nothing stands under a key point of another side, and no theme under a claim."""
    is_theme = np.array([point.kind == THEME for point in key_points])
    sides = np.array([point.side or "" for point in key_points])
    is_open = is_theme & (sides == "")
    return ((sides[:, None] == sides) | is_open) & (is_theme | ~is_theme[:, None])


def _caution(key_points: Sequence[KeyPoint], matches: np.ndarray) -> np.ndarray:
    """The log-odds to take off each pair. A scorer's threshold is for F1, but a reader minds a wrong parent more."""
    is_theme = np.array([point.kind == THEME for point in key_points])
    of_themes = np.minimum((matches.mean(axis=1, keepdims=True) / LARGE_THEME) ** 2, MOST_CAUTION)
    return np.where(is_theme[:, None], of_themes, np.where(is_theme, -WANTS_A_THEME, POINT_CAUTION))


def _matcher_scores(texts: Sequence[str], fitter: Fitter) -> tuple[np.ndarray, float]:
    """What the bi-encoder alone says, as [key points, sentences], and the least score of a match."""
    corpus, scale, sample = fitter.corpus, fitter.scale, set(stable_sample(fitter.corpus.texts, SAMPLE))
    cosines = fitter.encoder.embed(texts) @ corpus.embeddings[[text in sample for text in corpus.texts]].T
    return expit(scale.slope * cosines + scale.bias), expit(scale.slope * scale.least + scale.bias)
