"""How good a key point each candidate would be, by evidence from the corpus and from the matcher's embeddings.

Each measure gives a factor in (0, 1], to multiply with the rule-based `Candidate.quality`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kpa.coding.probes import Embed, Probe
from kpa.data.written_trees import read_written_trees
from kpa.extraction.candidates import EMPTY_WORDS, Candidate
from kpa.text.sampling import stable_sample
from kpa.text.words import words_of

ATYPICAL = 0.05  # leaves a chance to a candidate whose words nobody else uses
STEM_LENGTH = 5
UNFAMILIAR = 0.4  # what is left to a candidate none of whose phrases anybody else uses
MOST_VOICES = 3
CHORUS = 0.1  # a sentence that is this share of all, word for word, is a point whatever the probes say
SURVEY_POINTS = 150  # further examples of key points, for variety
STEEPNESS = 6  # of the curve from a probe's value to a factor
POINTLESS = 0.7  # below this factor, a text is no key point at all
# How much a good wording counts against the sentences gained, by the number of sentences. A large corpus has a
# well-worded candidate for every point; in a small one, insisting on it would lose whole points.
WORDING_POWERS = {100: 0.3, 300: 1.0, 1000: 1.5, 3000: 2.0}
# A key point must read this well beside the leading ones. Worse ones match wrongly.
LEAST_WORDING, LEADING = 0.18, 10


def wording_scores(
    candidates: Sequence[Candidate],
    sentences: Sequence[str],
    counts: NDArray[np.intp],
    matched: NDArray[np.bool_],
    probed: Sequence[NDArray],
) -> NDArray:
    """The factor on each candidate's gain. It is 0 for one that makes no point, unless most make none.

    `counts` says how many comments hold each sentence. `probed` holds each probe's values for the candidates,
    positive where it approves.
    """
    texts = [candidate.text for candidate in candidates]
    makes_point = expit(STEEPNESS * np.array(probed)).prod(axis=0)
    is_chorus = counts >= max(MOST_VOICES, CHORUS * counts.sum())
    makes_point[[candidate.is_whole and is_chorus[candidate.sentence] for candidate in candidates]] = 1
    makes_point[makes_point < min(POINTLESS, np.median(makes_point))] = 0
    by_rule = [candidate.quality for candidate in candidates]
    # Others who say the very same sentence vouch for its words too.
    voices = np.repeat(np.arange(len(sentences)), np.minimum(counts, MOST_VOICES))
    said = [sentences[place] for place in voices.tolist()]
    return makes_point * typicality(texts, said, matched[:, voices]) * fluency(texts, said) * by_rule


def wording_power(sentences: int) -> float:
    return float(np.interp(sentences, list(WORDING_POWERS), list(WORDING_POWERS.values())))


def well_worded(chosen: Sequence[int], wording: NDArray, power: float) -> list[int]:
    """Those of the chosen candidates that don't read far worse than the first ones."""
    relative = (wording / np.median(wording[list(chosen[:LEADING])])) ** min(1, power)
    return [place for place in chosen if relative[place] >= LEAST_WORDING]


def typicality(candidates: Sequence[str], sentences: Sequence[str], matched: NDArray[np.bool_]) -> NDArray:
    """How far the sentences that match each candidate use its words. `matched` is [candidates, sentences].

    Of many ways to put a point, this favours the usual one, and it holds back a candidate whose details
    ("toll roads") are missing from most of what it matches ("traffic").
    """
    users = defaultdict(list)
    for place, sentence in enumerate(sentences):
        for stem in _stems(sentence):
            users[stem].append(place)
    shares = [
        # Its own sentence is no evidence.
        np.mean([max(0, row[users[stem]].sum() - 1) for stem in _stems(text)] or [0]) / (row.sum() + 1)
        for text, row in zip(candidates, matched, strict=True)
    ]
    return ATYPICAL + np.array(shares)


def fluency(candidates: Sequence[str], sentences: Sequence[str]) -> NDArray:
    """Grows with the share of a candidate's phrases that another sentence has too. Garbled text has few."""
    uses = Counter(phrase for sentence in sentences for phrase in _phrases(sentence))
    shares = np.array([np.mean([uses[phrase] > 1 for phrase in _phrases(text)] or [False]) for text in candidates])
    return UNFAMILIAR ** (1 - shares)


def point_probe(embed: Embed) -> Probe:
    """High for a claim or a request. Low for narrative ("We stayed three nights"), a fragment or a bare subject."""
    (examples,) = read_written_trees("wordings")
    points, others = (
        [text for point in examples.points if point.side == side for text in point.wordings]
        for side in ("point", "no point")
    )
    surveyed = (
        text for subject in read_written_trees("surveys") for point in subject.points for text in point.wordings
    )
    points += stable_sample(surveyed, SURVEY_POINTS)
    return Probe.fit(embed, points, others)


def _stems(text: str) -> list[str]:
    return sorted({word[:STEM_LENGTH].rstrip("s") for word in words_of(text) if not EMPTY_WORDS.fullmatch(word)})


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Runs of two and three words."""
    words = words_of(text)
    return {tuple(words[at : at + size]) for size in (2, 3) for at in range(len(words) - size + 1)}
