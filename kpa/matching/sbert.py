"""Plain sentence-transformers models: as matchers, and as the embeddings that a cross-encoder fuses."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from kpa.runtime.engines import Network
from kpa.runtime.loading import reading_model
from kpa.runtime.torch_engine import TorchEngine

FUSION_FOLDER = "sbert"  # inside a cross-encoder's folder


def sbert_network(folder: Path) -> Network:
    with reading_model(folder):
        model = SentenceTransformer(str(folder), device="cpu", model_kwargs={"use_safetensors": True})

    def forward(**inputs: Any) -> torch.Tensor:
        mask = torch.ones_like(inputs["input_ids"])
        return model({**inputs, "attention_mask": mask})["sentence_embedding"]

    return Network(model, forward, model.tokenizer, model.max_seq_length)


class Fusion:
    """A frozen SBERT model's embeddings, each text's made once and kept."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        network = sbert_network(folder)
        self.model = network.model.to(device)
        self.engine = TorchEngine(network, "fp32")
        self.size = self.engine.run([""]).shape[1]
        self.embeddings: dict[str, NDArray[np.float32]] = {}

    def prepare(self, texts: Sequence[str]) -> None:
        new = sorted(set(texts) - self.embeddings.keys())
        self.embeddings.update(zip(new, self.engine.run(new), strict=True))

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        """For each pair, the embeddings of its two texts side by side."""
        self.prepare([text for pair in pairs for text in pair])
        return torch.from_numpy(np.array([[self.embeddings[text] for text in pair] for pair in pairs])).flatten(1)

    def save(self, model_folder: Path) -> None:
        self.model.save(str(model_folder / FUSION_FOLDER), create_model_card=False)
