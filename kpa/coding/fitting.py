"""Fitting a head: Bayesian logistic regression around what the matcher alone would say.

A sentence's logit is its prior logit plus a correction that is linear in that logit, its embedding and its terms.
The spreads below say how large each part of the correction may be, so a few answers move mostly the bias.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import Encoder, Scale
from kpa.coding.heads import ANALYST, EXAMPLE, Answer, Head, Weights, terms_of

Floats = NDArray[np.floating]

BIAS_SPREAD, GAIN_SPREAD, EMBEDDING_SPREAD, TERM_SPREAD, QUESTION_SPREAD = 1.0, 0.3, 2.0, 0.7, 2.0
PRIOR_SAY = 0.3  # a judge errs in other ways than the matcher, so its logit is joined by this much of the prior's
SURE = 1e-3  # a judge's answers are kept this far from 0 and 1
TRUST = {ANALYST: 4.0, EXAMPLE: 4.0}  # in answers of a judge
NEWTON_STEPS, LARGEST_STEP = 12, 2.0
DECIMALS = 4  # of the stored weights, which are rounded before any use so that a saved head scores the same


@dataclass(frozen=True)
class Prior:
    """The prior logit is the matcher's plus `bias`, plus up to about `words` for having the key point's rare words."""

    bias: float
    words: float


MATCHER_ALONE = Prior(bias=0.0, words=0.0)
BEFORE_JUDGING = Prior(bias=1.4, words=2.0)


class Fitter:
    """Fits heads, and scores with them, in one corpus."""

    def __init__(self, corpus: Corpus, encoder: Encoder, scale: Scale, prior: Prior) -> None:
        self.corpus, self.encoder, self.scale = corpus, encoder, scale
        self._prior = prior
        self._centre = corpus.embeddings.mean(axis=0)

    def logits(self, weights: Weights) -> Floats:
        """For every sentence of the corpus."""
        # Unlike a matrix product, `einsum` rounds a sentence's sum alike wherever it stands.
        logits = np.einsum("ij,j->i", self.corpus.embeddings, np.array(weights.direction, np.float32)).astype(float)
        for term, weight in weights.terms:
            logits[self.corpus.holders.get(term, [])] += weight
        return logits + weights.bias

    def fit(self, head: Head) -> Weights:
        """The most probable weights, given the head's answers."""
        direction, terms, bias = self._prior_weights(head)
        if head.answers:
            sentences = [(text, answer.question) for answer in head.answers for text in _sentences(answer)]
            embeddings = self.encoder.embed([text for text, _ in sentences]).astype(float)
            spreads = dict.fromkeys(terms, TERM_SPREAD) | _question_spreads(head.answers)
            held = [terms_of(*sentence) for sentence in sentences]
            has = np.array([[term in own for term in spreads] for own in held], float)
            prior_terms, term_spreads = (
                np.array([terms.get(term, 0) for term in spreads]),
                np.array([*spreads.values()]),
            )
            prior = embeddings @ direction + has @ prior_terms + bias
            parts = [np.full((len(prior), 1), BIAS_SPREAD), GAIN_SPREAD * prior[:, None]]
            features = np.hstack([*parts, EMBEDDING_SPREAD * (embeddings - self._centre), has * term_spreads])
            (shift, gain), turn, lifts = np.split(_posterior(features, prior, head.answers), [2, 2 + len(direction)])
            gain, turn = 1 + GAIN_SPREAD * gain, EMBEDDING_SPREAD * turn
            direction, bias = gain * direction + turn, gain * bias + BIAS_SPREAD * shift - turn @ self._centre
            terms = dict(zip(spreads, gain * prior_terms + term_spreads * lifts, strict=True))
        rounded = tuple((term, round(float(weight), DECIMALS)) for term, weight in terms.items())
        return Weights(tuple(direction.round(DECIMALS).tolist()), rounded, round(float(bias), DECIMALS))

    def _prior_weights(self, head: Head) -> tuple[Floats, dict[str, float], float]:
        query, *examples = self.encoder.embed([head.text, *(a.text for a in head.answers if a.by == EXAMPLE)])
        if examples:
            query = query + np.mean(examples, axis=0) / 2
            query /= np.linalg.norm(query)
        terms = self._rare_terms(head.text) if self._prior.words else {}
        return self.scale.slope * query.astype(float), terms, self.scale.bias + self._prior.bias

    def _rare_terms(self, text: str) -> dict[str, float]:
        """Each term that the corpus has, weighted by the square of its inverse frequency."""
        holders, total = self.corpus.holders, len(self.corpus.texts)
        terms = sorted(terms_of(text) & holders.keys())
        weights = np.log((total + 1) / (np.array([len(holders[term]) for term in terms]) + 0.5)) ** 2
        return dict(zip(terms, self._prior.words * weights / (np.linalg.norm(weights) or 1), strict=True))


def _sentences(answer: Answer) -> tuple[str, ...]:
    return answer.sentences or (answer.text,)


def _question_spreads(answers: Sequence[Answer]) -> dict[str, float]:
    """Where the answers are to several questions, each may shift the odds."""
    questions = sorted({answer.question for answer in answers})
    return {term: QUESTION_SPREAD for question in questions for term in terms_of("", question) if len(questions) > 1}


def _posterior(features: Floats, prior: Floats, answers: Sequence[Answer]) -> Floats:
    """The mode under a standard normal prior, by Newton's method in the dual: there are few sentences."""
    owner = np.repeat(np.arange(len(answers)), [len(_sentences(answer)) for answer in answers])
    values, trust = (
        np.array(column)[owner] for column in zip(*((a.value, TRUST.get(a.by, 1.0)) for a in answers), strict=True)
    )
    judged = np.array([answer.by not in TRUST for answer in answers])[owner]
    values = np.where(judged, expit(logit(values.clip(SURE, 1 - SURE)) + PRIOR_SAY * prior), values)
    kernel, correction, dual = features @ features.T, np.zeros(len(prior)), np.zeros(len(prior))
    for _ in range(NEWTON_STEPS):
        chances = expit(prior + correction).clip(1e-9, 1 - 1e-9)
        # A yes to a comment is shared among its sentences by how likely each is to be the reason (noisy-or).
        of_any = -np.expm1(np.bincount(owner, np.log1p(-chances)))[owner]
        curvature = trust * chances * (1 - chances)
        pull = curvature * correction + trust * (values * chances / of_any - chances)
        dual = np.linalg.solve(np.eye(len(prior)) + curvature[:, None] * kernel, pull)
        correction += (kernel @ dual - correction).clip(-LARGEST_STEP, LARGEST_STEP)
    return features.T @ dual
