"""Letting key points compete for a sentence.

A judge sees one key point at a time. It grants a sentence to every close one, where a person would choose among them,
and refuses a loose fit that a person would accept for want of a better. So its odds are multiplied by the key point's
share in a softmax over the cosines, in which each rival weighs by its own claim to the sentence. The odds also rise
where the rivals claim this sentence less than the average one. The result is stored with the answer, and later edits
to the rivals change nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kpa.coding.fitting import DECIMALS, Fitter
from kpa.coding.heads import ANALYST, Head
from kpa.coding.teaching import ROUNDS

SHARPNESS = 10.0
TAKEN = 1.5  # the logits between a sentence that no rival claims and one that some rival is sure of
# Even a right match leaves some share to its neighbours, which should cost it nothing. A point is allowed more, since
# a judge holds a sentence to each of a claim's words, and grants a subject to whatever touches on it.
USUAL_FOR_POINT, USUAL_FOR_THEME = 1.0, 0.4
# A head that was asked thoroughly is bolder with the sentences that its judge never read. If those are nearly all,
# its allowance is this much less.
BOLDNESS = 0.2
# Praise and complaint are allowed more still, since their sentences must plainly take that side too. A thorough head
# is broad or supplied, and needs less of that.
FOR_SIDE, FOR_SIDE_IF_THOROUGH = 1.5, 0.7
# A short frame has no neighbours to take a loose fit, so each entry would count far more than it does in a full one.
# A supplied entry loses these logits if its rivals claim nothing, and none if they claim this share of the sentences.
ALONE, WELL_CLAIMED = 0.7, 0.3
SURVEYED = 500  # sentences, for the average claim

Sided = tuple[Head, str | None]  # with the side that it counts


def awaits_rivals(head: Head) -> bool:
    return any(answer.rivalry is None for answer in head.judged_answers)


class Rivalry:
    """For heads that were judged on the `fitter`'s corpus. Their rivals may come from another."""

    def __init__(self, fitter: Fitter) -> None:
        self._fitter, corpus = fitter, fitter.corpus
        self._places = {asked: at for at, asked in enumerate(zip(corpus.texts, corpus.questions, strict=True))}
        self._claims_of = cache(self._claims)

    def among(
        self, head: Head, side: str | None, rivals: Sequence[Sided], *, is_theme: bool, is_supplied: bool
    ) -> Head:
        """The head with the rivalry of each of its judge's answers, to be fitted again."""
        judged, embed = head.judged_answers, self._fitter.encoder.embed
        others = {(rival.text, own or ""): (rival, own) for rival, own in rivals if rival.text != head.text}
        keys, on_side = sorted(others), np.flatnonzero(self._fitter.corpus.on_side(side))
        asked = [self._places[answer.text, answer.question] for answer in judged]
        places = np.concatenate([asked, on_side[:: len(on_side) // SURVEYED + 1]])
        claims = np.reshape([self._claims_of(others[key])[places] for key in keys], (len(keys), len(places)))
        strongest, usual = np.split(claims.max(axis=0, initial=0), [len(asked)])
        cosines = embed([head.text, *(text for text, _ in keys)]).astype(float) @ embed([a.text for a in judged]).T
        shares = claims[:, : len(asked)] * np.exp(SHARPNESS * (cosines[1:] - cosines[0]))
        rivalries = np.log1p(shares.sum(axis=0)) + TAKEN * (strongest - usual.mean())
        rivalries -= USUAL_FOR_THEME if is_theme else USUAL_FOR_POINT
        if is_supplied and not self._fitter.corpus.reads(side):  # praise and complaint have their own allowance
            rivalries += ALONE * max(0, 1 - usual.mean() / WELL_CLAIMED)
        if is_thorough := len(judged) > sum(ROUNDS) or len(judged) == len(on_side):
            rivalries += BOLDNESS * (1 - len(judged) / len(on_side))
        allowance = (FOR_SIDE_IF_THOROUGH if is_thorough else FOR_SIDE) * self._fitter.corpus.reads(side)
        pairs = zip(judged, (rivalries - allowance).round(DECIMALS).tolist(), strict=True)
        settled = {answer: replace(answer, rivalry=rivalry) for answer, rivalry in pairs}
        answers = tuple(settled.get(answer, answer) for answer in head.answers)
        return replace(head, answers=answers, weights=None, allowance=allowance)

    def _claims(self, rival: Sided) -> NDArray[np.float32]:
        """For each sentence, as the rival was before it met its own rivals and the analyst."""
        (head, side), fitter = rival, self._fitter
        answers = tuple(replace(answer, rivalry=None) for answer in head.answers if answer.by != ANALYST)
        chances = expit(fitter.logits(fitter.fit(replace(head, answers=answers))))
        return (chances * fitter.corpus.on_side(side)).astype(np.float32)
