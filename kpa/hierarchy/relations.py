"""How two key points relate, by a softmax regression over what is known of the pair.

What is known comes from their texts, from the sentences that match them, or from both, and each has its own weights.
Features are arrays [key points, key points, features], in which `[i, j]` speaks of `i` as the specific one.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.text.words import count_words, stems_of

RELATIONS = UNDER, OVER, EQUIVALENT, OPPOSITE, UNRELATED = "under", "over", "equivalent", "opposite", "unrelated"
TEXTS, SENTENCES, BOTH, COUNTS = "texts", "sentences", "both", "counts"
LEAST_SCORES = (0.05, 0.25)  # of a match: inclusion is measured at each, since themes score far lower than points

Weights = Mapping[str, Sequence[float]]  # for each relation that was seen in training; its bias comes last


class CountedPair(NamedTuple):
    """Two key points of one kind and side, and Dice's coefficient of the sentences that a summary counted for them."""

    first: str
    second: str
    are_themes: bool
    dice: float


class CountedList(NamedTuple):
    """`inclusion[i, j]` is the share of the sentences of `i` that `j` counts. `allowed` says where `i` may stand."""

    texts: Sequence[str]
    are_themes: np.ndarray
    inclusion: np.ndarray
    allowed: np.ndarray


def relation_chances(pairs: np.ndarray, weights: Weights) -> np.ndarray:
    """An array [pairs, `RELATIONS`], from the rows that `both_ways` gives."""
    logits = np.full((len(pairs), len(RELATIONS)), -np.inf)
    for relation, own in weights.items():
        logits[:, RELATIONS.index(relation)] = pairs @ own[:-1] + own[-1]
    return softmax(logits, axis=1)


def support(pairs: np.ndarray, weights: Weights) -> np.ndarray:
    """The chance that each first one is under the second or equivalent to it, less that it is its opposite."""
    under, _, equivalent, opposite, _ = relation_chances(pairs, weights).T
    return np.clip(under + equivalent - opposite, 0, 1)


def both_ways(features: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A row for each `wanted` pair: its features, then those of its reverse."""
    return np.hstack([features[wanted], features.swapaxes(0, 1)[wanted]])


def wording_features(texts: Sequence[str]) -> np.ndarray:
    """The share of the general one's words that the specific one has, and how long the general one is."""
    stems, lengths = list(map(stems_of, texts)), np.array(list(map(count_words, texts)))
    shared = np.array([[len(first & second) / max(1, len(second)) for second in stems] for first in stems])
    return np.dstack(np.broadcast_arrays(shared, shared == 1, np.log1p(lengths), lengths == 1, lengths <= 2))


def shared_stems(first: str, second: str) -> float:
    """As a share of all that either has."""
    own, other = stems_of(first), stems_of(second)
    return len(own & other) / max(1, len(own | other))


def list_features(entails: np.ndarray) -> np.ndarray:
    """What the rest of the list says, given each pair's chance of entailment.

    How many support the general one, how many it supports, how well a third links the two, and the parents they share.
    """
    below, above = entails.sum(axis=0), entails.sum(axis=1)
    links, shared = 2 * entails @ entails / (above[:, None] + below + 2), entails @ entails.T / (above + 0.5)
    return np.log(np.dstack(np.broadcast_arrays(below + 0.1, above + 0.1, links + 0.02, shared + 0.02)))


def sentence_features(scores: np.ndarray) -> np.ndarray:
    """The paper's inclusion scores and the general one's size, from a matcher's scores [key points, sentences]."""
    features = []
    for least in LEAST_SCORES:
        matches = sparse.csr_array(np.where(scores >= least, scores, 0))
        features += [np.sqrt(include(matches)) for include in INCLUSION_SCORERS.values()]
    return np.dstack(np.broadcast_arrays(*features, np.log(scores.mean(axis=1) + 1e-4)))


def count_features(counted: CountedList, cosines: np.ndarray) -> np.ndarray:
    """The sentences that the two share, their kinds and closeness, and how far either overlaps the whole list."""
    inclusion, is_theme = counted.inclusion, counted.are_themes
    dice = 2 * inclusion * inclusion.T / np.maximum(inclusion + inclusion.T, 1e-9)
    held, holds = np.sqrt(inclusion), np.sqrt(inclusion.T)
    of_pair = held, holds, np.sqrt(dice), is_theme * held, is_theme * holds, cosines
    of_each = is_theme, is_theme[:, None], inclusion.mean(axis=0), cosines.mean(axis=0)[:, None]
    return np.dstack(np.broadcast_arrays(*of_pair, *of_each))
