"""A matcher's model with its tokenizer: loading, saving and running them in torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kpa.matching.models import MODELS, BiEncoder, MatcherModel
from kpa.runtime.engines import Network
from kpa.runtime.folders import make_weights_readable
from kpa.runtime.loading import (
    ADAPTER,
    FUSION_FOLDER,
    LOAD_OPTIONS,
    TRAINER_STATE,
    adapter_base,
    model_folder,
    reading_model,
)

if TYPE_CHECKING:
    from kpa.matching.sbert import Fusion


@dataclass(frozen=True)
class ModelBundle:
    """Everything that a matcher's folder holds."""

    model: MatcherModel
    tokenizer: Any
    fusion: "Fusion | None" = None

    def network(self) -> Network:
        forward = self.model.pool if isinstance(self.model, BiEncoder) else self.model.unfused_logits
        return Network(self.model, forward, self.tokenizer, self.model.config.max_length)

    @torch.no_grad()
    def fused_logits(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """What the SBERT embeddings add to the logits of `network`."""
        assert self.fusion is not None
        return self.model.fused_logits(self.fusion.of_pairs(pairs).to(self.model.device)).cpu().numpy()

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        if self.fusion:
            self.fusion.save(folder)
        make_weights_readable(folder)


def load_encoder(name: str | Path, revision: str | None = None) -> tuple[Any, Any]:
    """A plain `AutoModel` and its tokenizer."""
    folder = model_folder(name, revision)
    with reading_model(name):
        encoder = AutoModel.from_pretrained(folder, **LOAD_OPTIONS)
        return encoder, AutoTokenizer.from_pretrained(folder)


def load_bundle(folder: Path, device: torch.device | None = None) -> ModelBundle:
    """A matcher saved whole, or as an adapter for a public encoder."""
    with reading_model(folder):
        config = AutoConfig.from_pretrained(folder)
        if (folder / ADAPTER).exists():
            from kpa.runtime.adapters import merge_adapter

            encoder, tokenizer = load_encoder(*adapter_base(folder))
            model = merge_adapter(MODELS[config.model_type](config, encoder), folder)
        else:
            model = AutoModel.from_pretrained(folder, **LOAD_OPTIONS)
            tokenizer = AutoTokenizer.from_pretrained(folder)
    if not getattr(config, "sbert_fusion", None):
        return ModelBundle(model, tokenizer)
    from kpa.matching.sbert import Fusion

    sbert = folder / FUSION_FOLDER
    if not sbert.exists() and (folder / TRAINER_STATE).exists():  # it is frozen, so a checkpoint holds no copy
        sbert = model_folder(config.sbert_fusion)
    fusion = Fusion(sbert, device or torch.device("cpu"), as_encoded=config.fusion_as_encoded)
    return ModelBundle(model, tokenizer, fusion)
