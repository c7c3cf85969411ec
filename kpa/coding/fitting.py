"""Fitting a head: Bayesian logistic regression around what the matcher alone would say.

A sentence's logit is its prior logit plus a correction that is linear in that logit, its embedding and its terms.
The spreads below say how large each part of the correction may be, so a few answers move mostly the bias.
"""

from collections.abc import Sequence
from functools import cache
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import CosineScale, Encoder
from kpa.coding.heads import ANALYST, EXAMPLE, Answer, Head, Weights, terms_of
from kpa.text.names import titled_name

Floats = NDArray[np.floating]

BIAS_SPREAD, GAIN_SPREAD, EMBEDDING_SPREAD, TERM_SPREAD, QUESTION_SPREAD = 1.8, 0.3, 2.2, 0.8, 2.0
GENEROSITY = 1.0  # where a judge will correct it, the prior logit is this much above the matcher's in training
NEEDED = 20.0  # the weight of a term without which there is no match
SURE = 1e-3  # a judge's answers are kept this far from 0 and 1
JUDGE_TRUST, TRUST = 5.0, {ANALYST: 6.0, EXAMPLE: 6.0}  # how many observations an answer is worth
TAUGHT_JUDGE_TRUST = 1.5  # once the analyst has answered, whose sense of a code may not be the judge's
# The analyst answers about the doubtful comments and mostly says no, which leaves a head too shy of new ones.
# So its logit is lifted, by the first number once it has the second number of answers.
TAUGHT_LIFT, TAUGHT_ANSWERS = 0.25, 5
STAND_INS, STAND_IN_DEPTH = 30, 200  # sentences, and the rank of the last
NEWTON_STEPS, LARGEST_STEP = 12, 2.0
DECIMALS = 4  # of all that a head stores, which is rounded before any use so that a saved head scores the same


class Fitter:
    """Fits heads, and scores with them, in one corpus. Without a judge, the prior is the matcher as it is."""

    def __init__(self, corpus: Corpus, encoder: Encoder, scale: CosineScale, *, has_judge: bool) -> None:
        self.corpus, self.encoder, self.scale = corpus, encoder, scale
        self.has_judge = has_judge
        self._centre = corpus.embeddings.mean(axis=0)
        self._holders = cache(lambda term: np.array(corpus.holders.get(term, ()), np.intp))  # lists index slowly

    def logits(self, weights: Weights) -> Floats:
        """For every sentence of the corpus."""
        # Unlike a matrix product, `einsum` rounds a sentence's sum alike wherever it stands.
        logits = np.einsum("ij,j->i", self.corpus.embeddings, np.array(weights.direction, np.float32)).astype(float)
        for term, weight in weights.terms:
            logits[self._holders(term)] += weight
        return logits + weights.bias

    def fit(self, head: Head) -> Weights:
        """The most probable weights, given the head's answers."""
        direction, terms, bias = self._prior_weights(head)
        answers, taught = head.answers, sum(answer.by == ANALYST for answer in head.answers)
        if taught and not (self.has_judge or head.judged_answers):
            answers += self._stand_ins(direction, bias)
        if answers:
            direction, terms, bias = self._corrected(direction, terms, bias, answers)
            bias += TAUGHT_LIFT * min(1, taught / TAUGHT_ANSWERS)
        # Neither the matcher nor the verifier tells one person from another.
        for term in sorted(terms_of(titled_name(head.wording, self.corpus.texts))):
            terms[term], bias = terms.get(term, 0) + NEEDED, bias - NEEDED
        rounded = tuple((term, round(float(weight), DECIMALS)) for term, weight in terms.items())
        return Weights(tuple(direction.round(DECIMALS).tolist()), rounded, round(float(bias), DECIMALS))

    def _corrected(
        self, direction: Floats, terms: dict[str, float], bias: float, answers: Sequence[Answer]
    ) -> tuple[Floats, dict[str, float], float]:
        sentences = [(text, answer.question) for answer in answers for text in _sentences(answer)]
        embeddings = self.encoder.embed([text for text, _ in sentences]).astype(float)
        spreads = dict.fromkeys(terms, TERM_SPREAD) | _question_spreads(answers)
        has = np.array([[term in own for term in spreads] for own in starmap(terms_of, sentences)], float)
        prior_terms = np.array([terms.get(term, 0) for term in spreads])
        term_spreads = np.array(list(spreads.values()))
        prior = embeddings @ direction + has @ prior_terms + bias
        parts = [np.full((len(prior), 1), BIAS_SPREAD), GAIN_SPREAD * prior[:, None]]
        features = np.hstack([*parts, EMBEDDING_SPREAD * (embeddings - self._centre), has * term_spreads])
        (shift, gain), turn, lifts = np.split(_posterior(features, prior, answers), [2, 2 + len(direction)])
        gain, turn = 1 + GAIN_SPREAD * gain, EMBEDDING_SPREAD * turn
        terms = dict(zip(spreads, gain * prior_terms + term_spreads * lifts, strict=True))
        return gain * direction + turn, terms, gain * bias + BIAS_SPREAD * shift - turn @ self._centre

    def _stand_ins(self, direction: Floats, bias: float) -> tuple[Answer, ...]:
        """The matcher's own answers, for want of a judge's. Without any, a few noes would strike out every match."""
        logits = self.logits(Weights(tuple(direction), (), bias))
        ranks = np.unique(np.geomspace(1, min(len(logits), STAND_IN_DEPTH), STAND_INS).astype(int)) - 1
        places = np.argsort(-logits, kind="stable")[ranks]
        return tuple(Answer(self.corpus.texts[at], expit(logits[at]), "", self.corpus.questions[at]) for at in places)

    def _prior_weights(self, head: Head) -> tuple[Floats, dict[str, float], float]:
        query, *examples = self.encoder.embed([head.text, *(a.text for a in head.answers if a.by == EXAMPLE)])
        if examples:
            query = query + np.mean(examples, axis=0) / 2
            query /= np.linalg.norm(query)
        direction = self.scale.slope * query.astype(float)
        if not self.has_judge:
            return direction, {}, self.scale.bias
        return direction, self.corpus.rare_terms(head.text), GENEROSITY - self.scale.slope * self.scale.centre


def _sentences(answer: Answer) -> tuple[str, ...]:
    return answer.sentences or (answer.text,)


def _question_spreads(answers: Sequence[Answer]) -> dict[str, float]:
    """Where the answers are to several questions, each may shift the odds."""
    questions = sorted({answer.question for answer in answers})
    return {term: QUESTION_SPREAD for question in questions for term in terms_of("", question) if len(questions) > 1}


def _posterior(features: Floats, prior: Floats, answers: Sequence[Answer]) -> Floats:
    """The mode under a standard normal prior, by Newton's method in the dual: there are few sentences."""
    owner = np.repeat(np.arange(len(answers)), [len(_sentences(answer)) for answer in answers])
    is_taught = sum(answer.by == ANALYST for answer in answers) >= TAUGHT_ANSWERS
    judge_trust = TAUGHT_JUDGE_TRUST if is_taught else JUDGE_TRUST
    values = np.array([answer.value for answer in answers])[owner]
    trust = np.array([TRUST.get(answer.by, judge_trust) for answer in answers])[owner]
    judged = np.array([answer.by not in TRUST for answer in answers])[owner]
    rivalry = np.array([answer.rivalry or 0 for answer in answers])[owner]
    values = np.where(judged, expit(logit(values.clip(SURE, 1 - SURE)) - rivalry), values)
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
