"""The bi-encoder as a summary uses it: with its topic, its memory, and a scale for any model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.coding.embeddings import Embeddings
from kpa.matching.curve import without_direction
from kpa.matching.loading import RunningModel
from kpa.matching.matcher import BiMatcher
from kpa.runtime.loading import fingerprint
from kpa.text.casing import unshouted

# A plain sentence encoder has no curve. It gets this slope, and even odds where this share of pairs would match.
PLAIN_SLOPE, MATCHING_SHARE = 12.0, 0.015
LEAST_NEIGHBOURS = 3  # in a small corpus the share rises, until a sentence has this many matches
SCALE_SAMPLE = 2000
PLAUSIBLE_COSINES = (0.3, 0.95)  # for a corpus in which nothing is alike, or everything is


@dataclass(frozen=True)
class CosineScale:
    """A pair's logit is `slope * cosine + bias`, and it matches from the cosine `least` up.

    At the cosine `centre`, a pair had even odds in training. Unlike `bias`, that doesn't lean on there being a topic.
    """

    slope: float
    bias: float
    least: float
    centre: float

    def closeness(self, cosines: NDArray[np.floating]) -> NDArray[np.floating]:
        """0 for the least match, and 1 for the same text."""
        return (cosines - self.least) / max(1 - self.least, 1e-6)


class Encoder:
    """It encodes no text twice, and none that `known` holds. Its `space` changes whenever the weights do."""

    def __init__(self, model: RunningModel, topic: str | None, known: Embeddings | None, *, progress: bool) -> None:
        assert model.folder is not None
        matcher, name = BiMatcher(model), fingerprint(model.folder)
        has_topic = topic and topic.strip() and matcher.curve and matcher.curve.use_topic
        self.matcher, self.topic = matcher, topic if has_topic else None
        self.space = f"{name} {self.topic or ''}".strip()  # embeddings of one space can be compared
        source = f"{name} {matcher.engine.precision}"
        self.known = known.by(source) if known else Embeddings.empty(source)
        self._progress = progress

    def embed(self, texts: Sequence[str], label: str | None = None) -> NDArray[np.float32]:
        embeddings = self.embed_whole(texts, label)
        return embeddings if self.topic is None else without_direction(embeddings, self.embed_whole([self.topic]))

    def embed_whole(self, texts: Sequence[str], label: str | None = None) -> NDArray[np.float32]:
        """With the topic left in."""
        label = label if self._progress else None
        self.known = self.known.including(
            texts, lambda new: self.matcher.embed(list(map(unshouted, new)), progress=label)
        )
        return self.known.of(texts)

    def scale(self, embeddings: NDArray[np.float32]) -> CosineScale:
        """The matcher's own, or else one derived from the cosines between the corpus's sentences."""
        curve, threshold = self.matcher.curve, self.matcher.threshold
        if curve and threshold:
            centre = curve.topic_centre if self.topic else curve.centre
            least = self.matcher.cosine_at(threshold, self.topic)
            return CosineScale(curve.scale, curve.logits(0.0, self.topic), least, centre)
        sample = embeddings[:: len(embeddings) // SCALE_SAMPLE + 1]
        cosines = (sample @ sample.T)[np.triu_indices(len(sample), min(1, len(sample) - 1))]
        share = min(0.5, max(MATCHING_SHARE, LEAST_NEIGHBOURS / len(sample)))
        least = float(np.clip(np.quantile(cosines, 1 - share), *PLAUSIBLE_COSINES))
        return CosineScale(PLAIN_SLOPE, -PLAIN_SLOPE * least, least, least)
