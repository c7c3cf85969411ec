"""Matching with a cross-encoder, which reads every pair."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from kpa.matching.matcher import Matcher
from kpa.matching.models import CrossEncoder
from kpa.matching.topic import with_topic
from kpa.runtime.engines import INPUTS_AT_A_TIME, Engine

if TYPE_CHECKING:
    from kpa.matching.sbert import Fusion


class CrossMatcher(Matcher):
    """`engine` runs the model's encoder and pooling; its classifier runs here, in fp32."""

    def __init__(self, engine: Engine, model: CrossEncoder, fusion: "Fusion | None") -> None:
        super().__init__(engine, model.config.thresholds)
        self.model = model.eval()
        self.fusion = fusion

    def _score(
        self, sentences: list[str], key_points: list[str], topic: str | None, stance: int | None
    ) -> NDArray[np.float64]:
        distinct, places = np.unique(np.array(sentences, object), return_inverse=True)
        step = max(1, INPUTS_AT_A_TIME // len(key_points))
        topic = topic if self.model.config.use_topic else None
        parts = [
            self._score_pairs(list(product(distinct[at : at + step], key_points)), topic, stance)
            for at in range(0, len(distinct), step)
        ]
        return np.concatenate(parts).reshape(len(distinct), len(key_points))[places]

    @torch.no_grad()
    def _score_pairs(self, pairs: list[tuple[str, str]], topic: str | None, stance: int | None) -> NDArray[np.float64]:
        pooled = self.engine.run([(with_topic(sentence, topic, stance), key_point) for sentence, key_point in pairs])
        device = self.model.device
        fused = self.fusion.of_pairs(pairs).to(device) if self.fusion else None
        logits = self.model.classify(torch.from_numpy(pooled).to(device), fused)
        return logits.cpu().double().softmax(dim=-1)[:, 1].numpy()
