"""Plain sentence-transformers models: as matchers, and as the embeddings that a cross-encoder fuses."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, StaticEmbedding
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from kpa.errors import KpaError
from kpa.runtime.engines import Network
from kpa.runtime.loading import FUSION_FOLDER, LOAD_OPTIONS, reading_model
from kpa.runtime.torch_engine import TorchEngine

logger = logging.getLogger(__name__)

_OUR_POOLINGS = {"cls": "cls", "mean": "avg_last"}
_ANY_LENGTH = 2**31


def sbert_network(folder: Path) -> Network:
    """Gives the embeddings that the model's own `encode` does, in full precision."""
    return _network(_load(folder))


def pooling_to_train(folder: Path) -> str:
    """Our name for the model's own pooling. A warning names whatever else it does that a bi-encoder won't."""
    model = _load(folder)
    _, *steps = model
    mode = next((step.pooling_mode for step in steps if isinstance(step, Pooling)), "mean")
    lost = [f"{type(step).__name__} layer" for step in steps if not isinstance(step, Pooling | Normalize)]
    lost += [f"{mode} pooling"] * (mode not in _OUR_POOLINGS) + ["prompt"] * bool(_prompt(model))
    pooling = _OUR_POOLINGS.get(mode, "avg_last")
    if lost:
        logger.warning("Training starts from the encoder and --pooling %s, without its %s.", pooling, " or ".join(lost))
    return pooling


def _load(folder: Path) -> SentenceTransformer:
    with reading_model(folder):
        return SentenceTransformer(str(folder), device="cpu", model_kwargs=dict(LOAD_OPTIONS)).float()


def _prompt(model: SentenceTransformer) -> str:
    return model.prompts.get(model.default_prompt_name) or ""


def _network(model: SentenceTransformer) -> Network:
    sample, prompt = "A short text.", _prompt(model)
    own = model.preprocess([sample], prompt=prompt)
    if isinstance(model[0], StaticEmbedding):
        network = _static_network(model)
    else:
        network = _transformer_network(model, own.get("prompt_length"))
    if network.plain_tokenizer().encode(prompt + sample).ids != own["input_ids"].flatten().tolist():
        raise KpaError("This model reads more than its prompt and the text, such as a chat template. Choose another.")
    return network


def _transformer_network(model: SentenceTransformer, prompt_length: int | None) -> Network:
    def forward(**inputs: Any) -> torch.Tensor:
        features = {"attention_mask": torch.ones_like(inputs["input_ids"]), **inputs}
        features |= {"prompt_length": prompt_length} if prompt_length else {}
        return model(features)["sentence_embedding"][:, : model.truncate_dim]

    return Network(model, forward, model.tokenizer, model.max_seq_length, _prompt(model))


def _static_network(model: SentenceTransformer) -> Network:
    """The mean of the tokens' vectors, with no special tokens. A text with no tokens has zeros."""
    table, *steps = model
    backend = Tokenizer.from_str(table.tokenizer.to_str())
    backend.post_processor = None
    max_length = backend.truncation["max_length"] if backend.truncation else _ANY_LENGTH

    def forward(input_ids: torch.Tensor) -> torch.Tensor:
        counts = torch.ones_like(input_ids).sum(dim=1, keepdim=True).clamp(min=1)
        features = {"sentence_embedding": table.embedding.weight[input_ids].sum(dim=1) / counts}
        for step in steps:
            features = step(features)
        return features["sentence_embedding"][:, : model.truncate_dim]

    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, model_input_names=["input_ids"])
    return Network(model, forward, tokenizer, max_length, _prompt(model))


class Fusion:
    """A frozen SBERT model's embeddings, each text's made once and kept."""

    def __init__(self, folder: Path, device: torch.device, *, as_encoded: bool = True) -> None:
        model = _load(folder)
        if not as_encoded:
            model.default_prompt_name = model.truncate_dim = None
        network = _network(model)
        self.model = network.model.to(device)
        self.engine = TorchEngine(network, "fp32")
        self.size = self.engine.run([""]).shape[1]
        self.embeddings: dict[str, NDArray[np.float32]] = {}

    def prepare(self, texts: Sequence[str], progress: str | None = None) -> None:
        new = sorted(set(texts) - self.embeddings.keys())
        self.embeddings.update(zip(new, self.engine.run(new, progress), strict=True))

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        """For each pair, the embeddings of its two texts side by side."""
        self.prepare([text for pair in pairs for text in pair])
        return torch.from_numpy(np.array([[self.embeddings[text] for text in pair] for pair in pairs])).flatten(1)

    def save(self, model_folder: Path) -> None:
        self.model.save(str(model_folder / FUSION_FOLDER), create_model_card=False)
