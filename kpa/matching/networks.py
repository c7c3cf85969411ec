"""Making a matcher's network from a folder, and a matcher from a network."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kpa.matching.bi_matcher import BiMatcher
from kpa.matching.cross_matcher import CrossMatcher
from kpa.matching.matcher import Matcher
from kpa.matching.models import MODELS, BiEncoder, MatcherModel
from kpa.runtime.engines import Engine, Network
from kpa.runtime.loading import model_folder, read_config, reading_model

if TYPE_CHECKING:
    from kpa.matching.sbert import Fusion


@dataclass(frozen=True)
class Parts:
    """Everything that a matcher's folder holds."""

    model: MatcherModel
    tokenizer: Any
    fusion: "Fusion | None" = None

    def network(self) -> Network:
        return Network(self.model, self.model.pool, self.tokenizer, self.model.config.max_length)

    def matcher(self, engine: Engine) -> Matcher:
        if isinstance(self.model, BiEncoder):
            return BiMatcher.trained(engine, self.model.config.to_dict())
        return CrossMatcher(engine, self.model, self.fusion)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        if self.fusion:
            self.fusion.save(folder)


def load_encoder(name: str | Path, revision: str | None = None) -> tuple[Any, Any]:
    """A plain `AutoModel` and its tokenizer."""
    folder = model_folder(name, revision)
    with reading_model(name):
        encoder = AutoModel.from_pretrained(folder, use_safetensors=True, dtype=torch.float32)
        return encoder, AutoTokenizer.from_pretrained(folder)


def load_parts(folder: Path, device: torch.device | None = None) -> Parts:
    """A matcher saved whole, or as an adapter for a public encoder."""
    with reading_model(folder):
        config = AutoConfig.from_pretrained(folder)
        if (folder / "adapter_config.json").exists():
            from kpa.runtime.adapters import merge_adapter

            adapter = read_config(folder, "adapter_config.json")
            encoder, tokenizer = load_encoder(adapter["base_model_name_or_path"], adapter["revision"])
            model = merge_adapter(MODELS[config.model_type](config, encoder), folder)
        else:
            model = AutoModel.from_pretrained(folder, use_safetensors=True, dtype=torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(folder)
    if not getattr(config, "sbert_fusion", None):
        return Parts(model, tokenizer)
    from kpa.matching.sbert import FUSION_FOLDER, Fusion

    return Parts(model, tokenizer, Fusion(folder / FUSION_FOLDER, device or torch.device("cpu")))
