"""From a corpus to a flat list of key points, and their matches."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from kpa.summary.candidates import Candidate, find_candidates
from kpa.summary.casing import Casing
from kpa.summary.corpus import Corpus
from kpa.summary.extraction import GRANULARITIES, Coverage, Points, choose
from kpa.summary.records import KeyPoint
from kpa.summary.sampling import stable_sample
from kpa.summary.scoring import Scoring
from kpa.summary.settings import Settings
from kpa.summary.sides import POSITIVE
from kpa.summary.wording import POINTLESS, as_factor, fluency, typicality

# Key points are chosen on a sample, which keeps the work linear. They are then counted on every sentence.
EXTRACTION_SAMPLE = 10_000
SENTENCES_AT_A_TIME = 20_000
# How much a good wording counts against the sentences gained, by the number of sentences. A large corpus has a
# well-worded candidate for every point; in a small one, insisting on it would lose whole points.
WORDING_POWERS = {100: 0.3, 300: 1.0, 1000: 1.5, 3000: 2.0}
SPARE = 1.2  # more are extracted than wanted, since some will turn out equivalent
# Unless a number is asked for, a key point must read this well beside the leading ones. Worse ones match wrongly.
LEAST_WORDING, LEADING = 0.18, 10


def usual_min_count(comments: int) -> int:
    """2 for twenty comments, 3 for a hundred, 6 for a thousand, 34 for a hundred thousand."""
    return max(2, math.ceil(comments**0.4 / 3))


def most_key_points(settings: Settings) -> int:
    return settings.max_key_points or GRANULARITIES[settings.granularity].most + len(settings.key_points)


def extract(
    corpus: Corpus,
    seeds: Sequence[KeyPoint],
    scoring: Scoring,
    least_cosine: float,
    settings: Settings,
    min_count: int,
) -> list[KeyPoint]:
    """New key points, numbered after the `seeds`, the one that adds most first."""
    sampled = set(stable_sample(corpus.texts, EXTRACTION_SAMPLE))
    sample = [place for place, text in enumerate(corpus.texts) if text in sampled]
    texts = [corpus.texts[place] for place in sample]
    counts = corpus.comment_counts()
    scaled = counts[sample] * counts.sum() / counts[sample].sum()
    coverage = Coverage(corpus.points[sample], 1 + np.log(counts[sample], dtype=np.float32), scaled, least_cosine)

    candidates = find_candidates(texts)
    sources = [sample[candidate.sentence] for candidate in candidates]
    points = corpus.points[sources]
    # A whole sentence already has an embedding, which is near enough for choosing.
    if clauses := [place for place, candidate in enumerate(candidates) if not candidate.is_whole]:
        points.embeddings[clauses] = scoring.embed([candidates[place].text for place in clauses], "Encoding clauses")
    worth = coverage.worth(points)
    wording = _wording(candidates, points, texts, worth > 0, corpus, scoring)
    granularity = GRANULARITIES[settings.granularity]
    power = np.interp(len(texts), list(WORDING_POWERS), list(WORDING_POWERS.values()))
    seeds_worth = coverage.worth(_points(seeds, corpus, scoring))
    ranked = choose(worth, wording**power, seeds_worth, coverage, granularity, min_count)
    chosen = list(islice(ranked, math.ceil(SPARE * (most_key_points(settings) - len(seeds)))))
    if chosen and not settings.max_key_points:
        relative = (wording / np.median(wording[chosen[:LEADING]])) ** min(1, power)
        chosen = [place for place in chosen if relative[place] >= LEAST_WORDING]
    casing = Casing(texts)
    return [
        KeyPoint(
            id=number,
            text=casing.tidy(candidates[place].text),
            side=corpus.side_of(sources[place]),
            source_row=corpus.spans[sources[place]][0].row,
        )
        for number, place in enumerate(chosen, len(seeds))
    ]


def _wording(
    candidates: Sequence[Candidate],
    points: Points,
    sentences: Sequence[str],
    matched: np.ndarray,
    corpus: Corpus,
    scoring: Scoring,
) -> np.ndarray:
    """The factor on each candidate's gain. It is 0 for one that makes no point, unless most make none."""
    texts = [candidate.text for candidate in candidates]
    makes_point = as_factor(scoring.pointedness(points.embeddings))
    if corpus.has_sentiment_sides:
        # Under "Positive", a key point must itself be praise.
        signs = np.where(points.sides == corpus.side_index(POSITIVE), 1, -1)
        makes_point *= as_factor(signs * scoring.sentiment(points.embeddings))
    makes_point[makes_point < min(POINTLESS, np.median(makes_point))] = 0
    by_rule = [candidate.quality for candidate in candidates]
    return makes_point * typicality(texts, sentences, matched) * fluency(texts, sentences) * by_rule


def match(corpus: Corpus, key_points: Sequence[KeyPoint], scoring: Scoring, lowest: float) -> sparse.csr_array:
    """The scores [key points, sentences] from `lowest` up. A key point matches only its own side."""
    points, texts = _points(key_points, corpus, scoring), [point.text for point in key_points]
    parts = []
    for start in range(0, len(corpus.texts), SENTENCES_AT_A_TIME):
        part = slice(start, start + SENTENCES_AT_A_TIME)
        sentences = corpus.points[part]
        if scoring.matcher is scoring.encoder:
            cosines = points.embeddings.astype(np.float64) @ sentences.embeddings.T
            scores = scoring.encoder.score_cosines(cosines, scoring.topic)
        else:
            scores = scoring.matcher.score(corpus.texts[part], texts, scoring.topic).T
        scores = scores.round(6)
        parts.append(sparse.csr_array(np.where(points.may_match(sentences) & (scores >= lowest), scores, 0)))
    return sparse.hstack(parts, format="csr")


def _points(key_points: Sequence[KeyPoint], corpus: Corpus, scoring: Scoring) -> Points:
    if not key_points:
        return corpus.points[:0]
    sides = np.array([corpus.side_index(point.side) for point in key_points])
    return Points(scoring.embed([point.text for point in key_points]), sides)
