"""Letting key points compete for a sentence.

A judge sees one key point at a time, and grants a sentence to every close one, where a person would choose among them.
So its odds are multiplied by the key point's share in a softmax over the rivals' cosines. An opposite wish is as close
as the right one, so a rival that the judge was asked about too weighs by the ratio of the two answers. The result is
stored with the answer, and later edits to the rivals change nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from kpa.coding.encoder import Encoder
from kpa.coding.fitting import DECIMALS
from kpa.coding.heads import Answer, Head

SHARPNESS = 10.0
DOUBT = 0.01  # added to both answers of a ratio, so that two plain noes are alike
USUAL_RIVALRY = 1.0  # even a right match leaves some share to its neighbours, which should cost it nothing


def awaits_rivals(head: Head) -> bool:
    return any(answer.rivalry is None for answer in head.judged_answers)


def among_rivals(head: Head, rivals: Sequence[Head], encoder: Encoder) -> Head:
    """The head with the rivalry of each of its judge's answers, to be fitted again."""
    judged = head.judged_answers
    heads = {rival.text: rival for rival in rivals} | {head.text: head}
    texts = [head.text, *sorted(heads.keys() - {head.text})]
    cosines = encoder.embed([answer.text for answer in judged]) @ encoder.embed(texts).astype(float).T
    said = np.transpose([_values(heads[text], judged) for text in texts]) + DOUBT
    logits = SHARPNESS * cosines + np.log(said)
    rivalries = np.round(logsumexp(logits, axis=1) - logits[:, 0] - USUAL_RIVALRY, DECIMALS).tolist()
    settled = {answer: replace(answer, rivalry=rivalry) for answer, rivalry in zip(judged, rivalries, strict=True)}
    return replace(head, answers=tuple(settled.get(answer, answer) for answer in head.answers), weights=None)


def _values(head: Head, asked: Sequence[Answer]) -> list[float]:
    """Its own judge's answers about the same sentences. Where it has none, the one `asked` stands in."""
    own = head.judged_values
    return [own.get((answer.text, answer.question), answer.value) for answer in asked]
