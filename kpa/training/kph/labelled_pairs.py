"""Training pairs from the model-labelled lists of real key points."""

from collections.abc import Sequence

import numpy as np

from kpa.data.labelled_trees import LabelledTree
from kpa.matching.matcher import Matcher
from kpa.training.kph.pairs import Pair


def labelled_pairs(trees: Sequence[LabelledTree], matcher: Matcher, seed: int) -> list[Pair]:
    """Every pair that supports or opposes. Of the rest, a key point's nth closest has one chance in n."""
    generator, pairs = np.random.default_rng(seed), []
    for tree in trees:
        texts, related = tree.key_points, tree.supports | tree.opposes
        is_self = np.eye(len(texts), dtype=bool)
        closeness = np.where(related | is_self, -1, matcher.score(texts, texts))
        ranks = 1 + np.argsort(np.argsort(-closeness, kind="stable"))
        taken = (related | (generator.random(ranks.shape) * ranks < 1)) & ~is_self
        pairs += [
            Pair(texts[i], texts[j], bool(tree.supports[i, j]), bool(tree.opposes[i, j])) for i, j in np.argwhere(taken)
        ]
    return pairs
