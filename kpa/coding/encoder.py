"""The matcher as a summary uses it: with its topic, its progress bars, its probes and thresholds for any model."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from kpa.coding.probes import Embed, Probe
from kpa.matching.loading import load_model
from kpa.matching.matcher import BiMatcher, Matcher, matcher_of

# Without calibration, the share of a corpus's pairs of sentences that are taken to match.
MATCHING_SHARES = {"loose": 0.03, "normal": 0.015, "strict": 0.0075}
LEAST_NEIGHBOURS = 3  # in a small corpus the shares rise, until a sentence normally has this many matches
THRESHOLD_SAMPLE = 2000
PLAUSIBLE_COSINES = (0.3, 0.95)  # for a corpus in which nothing is alike, or everything is


class Encoder:
    """`bi_encoder` is `matcher` itself, except that a cross-encoder leaves embedding to the default bi-encoder."""

    def __init__(self, matcher: Matcher, bi_encoder: BiMatcher, topic: str | None, *, progress: bool = False) -> None:
        self.matcher, self.bi_encoder, self.topic = matcher, bi_encoder, topic
        self._progress = progress
        self._probes: dict[Callable[[Embed], Probe], Probe] = {}

    @classmethod
    def load(
        cls, name: str, revision: str | None, precision: str, topic: str | None, *, progress: bool, shared: bool
    ) -> "Encoder":
        bi_encoder = matcher = matcher_of(load_model(name, revision, precision, shared=shared))
        if not isinstance(bi_encoder, BiMatcher):
            bi_encoder = BiMatcher(load_model("default", None, precision, shared=shared))
        return cls(matcher, bi_encoder, topic, progress=progress)

    def embed(self, texts: Sequence[str], label: str | None = None) -> NDArray[np.float32]:
        return self.bi_encoder.embed(texts, self.topic, label if self._progress else None)

    def probe(self, fit: Callable[[Embed], Probe]) -> Probe:
        """The probe that `fit` makes for these embeddings, fitted once."""
        if fit not in self._probes:
            self._probes[fit] = fit(self.embed)
        return self._probes[fit]

    def thresholds(self, embeddings: NDArray[np.float32]) -> dict[str, float]:
        """The matcher's own, or else ones derived from the scores between the corpus's sentences."""
        if self.matcher.thresholds:
            return self.matcher.thresholds
        sample = embeddings[:: len(embeddings) // THRESHOLD_SAMPLE + 1]
        scores = self.bi_encoder.score_cosines(
            (sample @ sample.T)[np.triu_indices(len(sample), min(1, len(sample) - 1))], self.topic
        )
        boost = max(1, LEAST_NEIGHBOURS / len(sample) / MATCHING_SHARES["normal"])
        cuts = {name: np.quantile(scores, 1 - min(0.5, share * boost)) for name, share in MATCHING_SHARES.items()}
        return {name: float(np.clip(cut, *PLAUSIBLE_COSINES)) for name, cut in cuts.items()}

    def closeness(self, cosines: NDArray[np.floating], thresholds: Mapping[str, float]) -> NDArray[np.floating]:
        """Cosines on a scale where the least normal match is 0, and the same text is 1."""
        own = thresholds if self.bi_encoder is self.matcher else self.bi_encoder.thresholds
        least = self.bi_encoder.cosine_at(own["normal"], self.topic)
        return (cosines - least) / max(1 - least, 1e-6)
