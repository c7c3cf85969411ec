"""The matcher as a summary uses it: with its topic, its progress bars, its probes and thresholds for any model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kpa.matching.bi_matcher import BiMatcher
from kpa.matching.matcher import Matcher
from kpa.summary.probes import Probe
from kpa.summary.settings import Settings
from kpa.summary.sides import sentiment_probe
from kpa.summary.wording import point_probe

# Without calibration, the share of a corpus's pairs of sentences that are taken to match.
MATCHING_SHARES = {"loose": 0.03, "normal": 0.015, "strict": 0.0075}
LEAST_NEIGHBOURS = 3  # in a small corpus the shares rise, until a sentence normally has this many matches
THRESHOLD_SAMPLE = 2000
PLAUSIBLE_COSINES = (0.3, 0.95)  # for a corpus in which nothing is alike, or everything is


@dataclass(frozen=True)
class Scoring:
    """`encoder` is `matcher` itself, except that a cross-encoder leaves extraction to the default bi-encoder."""

    matcher: Matcher
    encoder: BiMatcher
    topic: str | None
    progress: bool

    @classmethod
    def load(cls, settings: Settings, *, progress: bool, shared: bool) -> "Scoring":
        matcher = Matcher.from_pretrained(settings.model, revision=settings.revision, precision=settings.precision)
        encoder = matcher if isinstance(matcher, BiMatcher) else Matcher.from_pretrained(precision=settings.precision)
        assert isinstance(encoder, BiMatcher)
        matcher.engine.shared = encoder.engine.shared = shared
        return cls(matcher, encoder, settings.topic, progress)

    def embed(self, texts: Sequence[str], label: str | None = None) -> NDArray[np.float32]:
        return self.encoder.embed(texts, self.topic, label if self.progress else None)

    @cached_property
    def sentiment(self) -> Probe:
        return sentiment_probe(self.embed)

    @cached_property
    def pointedness(self) -> Probe:
        return point_probe(self.embed)

    def thresholds(self, embeddings: NDArray[np.float32]) -> dict[str, float]:
        """The matcher's own, or else ones derived from the scores between the corpus's sentences."""
        if self.matcher.thresholds:
            return self.matcher.thresholds
        sample = embeddings[:: len(embeddings) // THRESHOLD_SAMPLE + 1]
        scores = self.encoder.score_cosines(
            (sample @ sample.T)[np.triu_indices(len(sample), min(1, len(sample) - 1))], self.topic
        )
        boost = max(1, LEAST_NEIGHBOURS / len(sample) / MATCHING_SHARES["normal"])
        cuts = {name: np.quantile(scores, 1 - min(0.5, share * boost)) for name, share in MATCHING_SHARES.items()}
        return {name: float(np.clip(cut, *PLAUSIBLE_COSINES)) for name, cut in cuts.items()}

    def least_cosine(self, thresholds: Mapping[str, float]) -> float:
        """The cosine of a normal match. Extraction goes by it, so strictness changes counts and not key points."""
        own = thresholds if self.encoder is self.matcher else self.encoder.thresholds
        return self.encoder.cosine_at(own["normal"], self.topic)
