"""Choosing key points among candidates: greedy maximum coverage that rewards closer matches too.

Every sentence is worth something once a key point matches it, and more the closer its best key point is.
So the first choices are general and cover much, and later ones are specific and claim parts of the same ground.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.coding.fitting import Floats
from kpa.coding.heads import terms_of

MATCH_WORTH = 0.1  # of a bare match; a sentence identical to its key point adds 1
ATYPICAL = 0.05  # leaves a chance to a candidate whose words nobody else uses
# How much a good wording counts against the sentences gained, by the number of sentences. A large corpus has a
# well-worded candidate for every point; in a small one, insisting on it would lose whole points.
WORDING_POWERS = {100: 0.45, 300: 1.5, 1000: 2.25, 3000: 3.0}


@dataclass(frozen=True)
class Granularity:
    """A candidate whose sentences overlap a chosen key point's by more than `same` only repeats it.

    It must also be the closest key point for the share `own` of its sentences. One that isn't ("Enforce the traffic
    laws") mostly matches sentences that make a more general point ("Fix the traffic"), and would be overcounted.
    """

    same: float
    own: float
    most: int  # key points, unless the user names a number


GRANULARITIES = {
    "coarse": Granularity(0.25, 0.6, 20),
    "normal": Granularity(0.48, 0.25, 80),
    "fine": Granularity(0.7, 0.15, 140),
}


def choose(
    scores: Floats,
    quality: Floats,
    seed_scores: Floats,
    counts: NDArray[np.intp],
    granularity: Granularity,
    min_count: float,
) -> Iterator[int]:
    """Yield places of candidates, the one that adds most first, while any would be best for `min_count` comments.

    `scores` is [candidates, sentences]: negative for no match, and from 0 to 1 by how close a match is.
    `seed_scores` is the same for the key points already there. `counts` are the comments that each sentence
    stands for; a sentence said n times weighs only 1 + ln n, so that duplicates don't crowd out the rest.
    """
    worth, seeds_worth = _worth(scores), _worth(seed_scores)
    weights = 1 + np.log(counts, dtype=np.float32)
    best, taken = seeds_worth.max(axis=0, initial=0), list(seeds_worth > 0)
    # Gains only fall, so a stale gain is an upper bound and most candidates are never looked at again.
    queue = [(-gain, place) for place, gain in enumerate((worth @ weights * quality).tolist()) if gain]
    heapq.heapify(queue)
    while queue:
        _, place = heapq.heappop(queue)
        matched, closest = worth[place] > 0, worth[place] > best
        if counts[closest].sum() < min_count or closest.sum() < granularity.own * matched.sum():
            continue
        gain = float(np.maximum(worth[place] - best, 0) @ weights * quality[place])
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, place))
        elif all(_overlap(matched, other) <= granularity.same for other in taken):
            yield place
            best = np.maximum(best, worth[place])
            taken.append(matched)


def _worth(scores: Floats) -> Floats:
    return np.add(scores, MATCH_WORTH, out=np.zeros_like(scores), where=scores >= 0)


def _overlap(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """Dice's coefficient."""
    return float(2 * np.count_nonzero(first & second) / (np.count_nonzero(first) + np.count_nonzero(second)))


def wording_power(sentences: int) -> float:
    return float(np.interp(sentences, list(WORDING_POWERS), list(WORDING_POWERS.values())))


def typicality(candidates: Sequence[str], holders: Mapping[str, list[int]], matches: NDArray[np.bool_]) -> Floats:
    """How far the other sentences that match each candidate use its words, the rare ones above all.

    `holders` has each term's sentences. `matches` is [candidates, sentences].
    Of many ways to put a point, this favours the usual one, and it holds back a candidate whose details
    ("toll roads") are missing from most of what it matches ("traffic").
    """
    places = {term: np.array(own) for term, own in holders.items()}

    def share(text: str, row: NDArray[np.bool_]) -> float:
        users = [places[term] for term in sorted(terms_of(text) & places.keys())]
        rarity = np.log((len(row) + 1) / np.array([len(own) for own in users])) ** 2
        return float(rarity @ [max(0, row[own].sum() - 1) for own in users] / (rarity.sum() or 1) / (row.sum() + 1))

    return ATYPICAL + np.array(list(map(share, candidates, matches)))
