"""The stage that finds key points in a corpus."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from kpa.coding.corpus import Corpus
from kpa.coding.encoder import CosineScale, Encoder
from kpa.coding.sides import NO_SIDE, POSITIVE, may_match
from kpa.extraction.candidates import Candidate, find_candidates
from kpa.extraction.coverage import GRANULARITIES, choose
from kpa.extraction.wording import point_probe, well_worded, wording_power, wording_scores
from kpa.frame.records import POINT, KeyPoint
from kpa.frame.settings import Settings
from kpa.matching.names import MULTILINGUAL
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH, is_foreign, main_language
from kpa.text.sampling import stable_sample

# Key points are chosen on a sample, which keeps the work linear. They are then counted on every sentence.
EXTRACTION_SAMPLE = 10_000
FOREIGN_WORDING = 0.2  # in a mostly English file, an English wording suits the reader and the verifier better
SPARE = 1.2  # more are extracted than wanted, since some will turn out equivalent


def usual_min_count(comments: int) -> int:
    """2 for twenty comments, 3 for a hundred, 6 for a thousand, 34 for a hundred thousand."""
    return max(2, math.ceil(comments**0.4 / 3))


def most_key_points(settings: Settings) -> int:
    return settings.max_key_points or GRANULARITIES[settings.granularity].most + len(settings.key_points)


def extract(
    corpus: Corpus,
    seeds: Sequence[KeyPoint],
    encoder: Encoder,
    scale: CosineScale,
    settings: Settings,
    min_count: int,
) -> list[KeyPoint]:
    """New key points, numbered after the `seeds`, the one that adds most first."""
    sampled = set(stable_sample(corpus.texts, EXTRACTION_SAMPLE))
    sample = [place for place, text in enumerate(corpus.texts) if text in sampled]
    texts, counts = [corpus.texts[place] for place in sample], corpus.comment_counts()

    def scores_of(embeddings: NDArray, sides: NDArray) -> NDArray:
        closeness = scale.closeness(embeddings @ corpus.embeddings[sample].T)
        return np.where(may_match(sides, corpus.sides[sample]), closeness, -1)

    candidates = find_candidates(texts)
    sources = [sample[candidate.sentence] for candidate in candidates]
    read = [texts[candidate.sentence] if candidate.is_whole else candidate.text for candidate in candidates]
    embeddings, sides = _embeddings(candidates, corpus.embeddings[sources], encoder), corpus.sides_of(read, sources)
    scores = scores_of(embeddings, sides)
    seed_embeddings = encoder.embed([seed.counted_as for seed in seeds]) if seeds else embeddings[:0]
    seed_scores = scores_of(seed_embeddings, np.array([corpus.side_index(seed.side) for seed in seeds]))
    wording = wording_scores(
        candidates, texts, counts[sample], scores >= 0, _probed(read, embeddings, sides, corpus, encoder)
    )
    if settings.model == MULTILINGUAL and main_language(texts) == ENGLISH:
        wording *= np.where([is_foreign(candidate.text) for candidate in candidates], FOREIGN_WORDING, 1)
    power, least = wording_power(len(texts)), min_count * counts[sample].sum() / counts.sum()
    ranked = choose(scores, wording**power, seed_scores, counts[sample], GRANULARITIES[settings.granularity], least)
    chosen = list(islice(ranked, math.ceil(SPARE * (most_key_points(settings) - len(seeds)))))
    if chosen and not settings.max_key_points:
        chosen = well_worded(chosen, wording, power)
    casing = Casing(texts)
    return [
        KeyPoint(
            id=number,
            text=casing.tidy(candidates[place].text),
            side=corpus.side_name(sides[place]),
            source_row=min(corpus.rows[sources[place]]),
            kind=POINT,
            is_new=bool(seeds),
        )
        for number, place in enumerate(chosen, len(seeds))
    ]


def _embeddings(candidates: Sequence[Candidate], of_sentences: NDArray, encoder: Encoder) -> NDArray:
    """A whole sentence already has an embedding, which is near enough for choosing."""
    embeddings = of_sentences.copy()
    if clauses := [place for place, candidate in enumerate(candidates) if not candidate.is_whole]:
        embeddings[clauses] = encoder.embed([candidates[place].text for place in clauses], "Encoding clauses")
    return embeddings


def _probed(
    read: Sequence[str], embeddings: NDArray, sides: NDArray, corpus: Corpus, encoder: Encoder
) -> list[NDArray]:
    probed = [encoder.probe(point_probe)(embeddings)]
    if corpus.sentiment:
        # Under "Positive", a key point must itself be praise.
        signs = np.where(sides == corpus.side_index(POSITIVE), 1, -1)
        probed.append(np.where(sides == NO_SIDE, -1, signs * corpus.sentiment.values(read)))
    return probed
