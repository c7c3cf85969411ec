"""Training pairs and held-out trees from the model-written trees."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from kpa.data.labelled_trees import LabelledTree
from kpa.data.written_trees import WrittenPoint, WrittenSubject
from kpa.training.kph.pairs import Pair

HOLD_OUT_ONE_IN = 7


class Kind(NamedTuple):
    """Whether pairs of a kind are positive, and the share of them that is trained on."""

    supports: bool
    share: float


# Most pairs are unrelated and teach little, so the shares favour the rare and the hard.
KINDS = {
    "equivalent": Kind(True, 1.0),
    "ancestor": Kind(True, 1.0),
    "descendant": Kind(False, 0.7),
    "same tree": Kind(False, 0.7),
    "other tree": Kind(False, 0.14),
    "other side": Kind(False, 0.01),
}
# The share is multiplied by this where the specific text is a comment's sentence, which costs more tokens.
SENTENCE_SHARE = 0.35


def split_subjects(subjects: Sequence[WrittenSubject]) -> tuple[list[WrittenSubject], list[WrittenSubject]]:
    """The subjects to train on, and those held out."""
    held_out = list(subjects[::HOLD_OUT_ONE_IN])
    return [subject for subject in subjects if subject not in held_out], held_out


def written_pairs(subjects: Sequence[WrittenSubject], seed: int) -> list[Pair]:
    """A sample of each subject's pairs, with its opposites as further negatives."""
    chance = random.Random(seed)
    pairs = []
    for subject in subjects:
        for (i, specific), (j, general) in product(enumerate(subject.points), repeat=2):
            supports, share = KINDS[_kind(i, specific, j, general)]
            for texts, factor in (specific.wordings, 1), (specific.sentences, SENTENCE_SHARE):
                pairs += [
                    Pair(first, second, supports)
                    for first, second in product(texts, general.wordings)
                    if first != second and chance.random() < share * factor
                ]
        pairs += opposite_pairs(subject)
    return pairs


def opposite_pairs(subject: WrittenSubject) -> Iterator[Pair]:
    """An opposite and its key point support each other in neither direction."""
    for point in subject.points:
        for opposite in point.opposites:
            yield Pair(opposite, point.wordings[0], False, True)
            yield Pair(point.wordings[0], opposite, False, True)


def side_trees(subject: WrittenSubject, *, has_themes: bool = False) -> Iterator[LabelledTree]:
    """One for each side, as in ThinkP, with its points' opposites. Those belong under a theme, but not a claim."""
    for side in dict.fromkeys(point.side for point in subject.points):
        points = {place: point for place, point in enumerate(subject.points) if point.side == side}
        own = [(text, place, False) for place, point in points.items() for text in point.wordings]
        own += [(text, place, True) for place, point in points.items() for text in point.opposites]
        texts, places, is_opposite = map(np.array, zip(*own, strict=True))
        above = np.array([np.isin(places, points[place].ancestors) for place in places])
        same = places[:, None] == places
        supports = np.where(is_opposite[:, None], above & has_themes, above | same) & ~is_opposite
        np.fill_diagonal(supports, False)
        yield LabelledTree(texts.tolist(), supports, same & (is_opposite[:, None] != is_opposite))


def _kind(i: int, specific: WrittenPoint, j: int, general: WrittenPoint) -> str:
    """What the point `j` is to the point `i`."""
    if i == j:
        return "equivalent"
    if j in specific.ancestors:
        return "ancestor"
    if i in general.ancestors:
        return "descendant"
    if specific.side != general.side:
        return "other side"
    return "same tree" if set(specific.ancestors) & set(general.ancestors) else "other tree"
