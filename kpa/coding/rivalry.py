"""Letting key points compete for a sentence.

A judge sees one key point at a time. It grants a sentence to every close one, where a person would choose among them,
and refuses a loose fit that a person would accept for want of a better. So its odds are multiplied by the key point's
share in a softmax over the cosines, in which each rival weighs by its own claim to the sentence. They rise where the
rivals claim that sentence less than they do most. The result is stored with the answer, and later edits to the rivals
change nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kpa.coding.fitting import DECIMALS, Fitter
from kpa.coding.heads import ANALYST, Head

SHARPNESS = 10.0
TAKEN = 2.0  # the logits between a sentence that no rival claims and one that some rival is sure of
USUAL_RIVALRY = 0.8  # even a right match leaves some share to its neighbours, which should cost it nothing
SURVEYED = 500  # sentences, to tell how much the rivals usually claim


def awaits_rivals(head: Head) -> bool:
    return any(answer.rivalry is None for answer in head.judged_answers)


class Rivalry:
    def __init__(self, fitter: Fitter) -> None:
        corpus = fitter.corpus
        self._fitter, self._claims = fitter, cache(self._claims_of)
        self._places = {asked: at for at, asked in enumerate(zip(corpus.texts, corpus.questions, strict=True))}
        self._surveyed = list(range(0, len(corpus.texts), len(corpus.texts) // SURVEYED + 1))

    def among(self, head: Head, rivals: Sequence[Head]) -> Head:
        """The head with the rivalry of each of its judge's answers, to be fitted again."""
        judged, others = head.judged_answers, {rival.text: rival for rival in rivals if rival.text != head.text}
        texts, embed = sorted(others), self._fitter.encoder.embed
        places = np.array([self._places[answer.text, answer.question] for answer in judged] + self._surveyed)
        claims = np.reshape([self._claims(others[text])[places] for text in texts], (len(texts), len(places)))
        strongest = claims.max(axis=0, initial=0)
        cosines = embed([head.text, *texts]).astype(float) @ embed([answer.text for answer in judged]).T
        shares = claims[:, : len(judged)] * np.exp(SHARPNESS * (cosines[1:] - cosines[0]))
        taken = strongest[: len(judged)] - strongest[len(judged) :].mean()
        rivalries = np.round(np.log1p(shares.sum(axis=0)) + TAKEN * taken - USUAL_RIVALRY, DECIMALS).tolist()
        settled = {answer: replace(answer, rivalry=rivalry) for answer, rivalry in zip(judged, rivalries, strict=True)}
        return replace(head, answers=tuple(settled.get(answer, answer) for answer in head.answers), weights=None)

    def _claims_of(self, head: Head) -> NDArray[np.floating]:
        """For each sentence, as the head was before it met its own rivals and the analyst."""
        answers = tuple(replace(answer, rivalry=None) for answer in head.answers if answer.by != ANALYST)
        return expit(self._fitter.logits(self._fitter.fit(replace(head, answers=answers))))
