"""Letting key points compete for a sentence.

A judge sees one key point at a time, and grants a sentence to every close one, where a person would choose among them.
So its odds are multiplied by the key point's share in a softmax over the rivals' cosines. The result is stored with
the answer, and later edits to the rivals change nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from kpa.coding.encoder import Encoder
from kpa.coding.heads import Head

SHARPNESS = 10.0
USUAL_RIVALRY = 1.0  # even a right match leaves some share to its neighbours, which should cost it nothing


def awaits_rivals(head: Head) -> bool:
    return any(answer.rivalry is None for answer in head.judged_answers)


def among_rivals(head: Head, rivals: Sequence[str], encoder: Encoder) -> Head:
    """The head with the rivalry of each of its judge's answers, to be fitted again."""
    judged = head.judged_answers
    key_points = encoder.embed([head.text, *sorted(set(rivals) - {head.text})]).astype(float)
    logits = SHARPNESS * encoder.embed([answer.text for answer in judged]) @ key_points.T
    rivalries = np.round(logsumexp(logits, axis=1) - logits[:, 0] - USUAL_RIVALRY, 4).tolist()
    settled = {answer: replace(answer, rivalry=rivalry) for answer, rivalry in zip(judged, rivalries, strict=True)}
    return replace(head, answers=tuple(settled.get(answer, answer) for answer in head.answers), weights=None)
