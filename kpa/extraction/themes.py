"""Choosing themes among candidates: a few that together hold most sentences, and seldom the same ones."""

import numpy as np

from kpa.coding.fitting import Floats

OVERLAP = 0.3  # what a sentence costs under a second theme, against what it gains under its first
WIDEST = 0.3  # the most of the sentences that a phrase may clearly hold, by the matcher alone
OWN = 0.4  # the least share of its sentences that a theme has to itself


def choose_themes(chances: Floats, worth: Floats, weights: Floats, most: int, least: float) -> list[int]:
    """The places of at most `most` candidates, each of which holds sentences of `least` weight that no other does.

    `chances` and `worth` are [candidates, sentences]: that a sentence is on the theme, and what that would be worth.
    A greedy choice starts with phrases that straddle several themes, so each is then weighed again, given the rest.
    """
    sizes = chances @ weights
    worth = worth * (sizes <= WIDEST * weights.sum())[:, None]
    chosen: list[int] = []
    for turn in range(2 * most):
        if turn >= most:
            chosen = chosen[1:]
        best, held = worth[chosen].max(axis=0, initial=0), chances[chosen].max(axis=0, initial=0)
        gains = np.maximum(worth - best, 0) @ weights - OVERLAP * (worth @ (held * weights))
        gains[chances @ ((1 - held) * weights) < np.maximum(least, OWN * sizes)] = 0
        if gains.max(initial=0) > 0:
            chosen.append(int(gains.argmax()))
    return sorted(chosen, key=lambda place: -sizes[place])
