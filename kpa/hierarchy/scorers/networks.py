"""The two networks behind a text scorer: an NLI classifier and a sentence encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from kpa.errors import KpaError
from kpa.runtime.deberta import narrow_positions
from kpa.runtime.engines import Network
from kpa.runtime.loading import model_folder, read_config, reading_model


@dataclass(frozen=True)
class Classifier:
    """An NLI model. `entailment` is the place of that label among its logits, which varies by model."""

    model: Any
    tokenizer: Any
    entailment: int

    def log_odds(self, logits: torch.Tensor) -> torch.Tensor:
        """The log-odds of entailment against all other labels, as one column."""
        logits, place = logits.float(), self.entailment
        others = torch.cat([logits[:, :place], logits[:, place + 1 :]], dim=1)
        return logits[:, place : place + 1] - others.logsumexp(dim=1, keepdim=True)

    def network(self, max_length: int) -> Network:
        def forward(**inputs: torch.Tensor) -> torch.Tensor:
            return self.log_odds(self.model(**inputs).logits)

        return Network(self.model, forward, self.tokenizer, min(max_length, self.tokenizer.model_max_length))


def load_classifier(name: str | Path, revision: str | None = None) -> Classifier:
    """An NLI model saved whole, or as an adapter for a public one."""
    folder = model_folder(name, revision)
    if (folder / "adapter_config.json").exists():
        return _adapted(folder)
    entailment = _entailment_label(read_config(folder).get("id2label", {}), name)
    with reading_model(name):
        model = AutoModelForSequenceClassification.from_pretrained(folder, use_safetensors=True, dtype=torch.float32)
        return Classifier(model, AutoTokenizer.from_pretrained(folder), entailment)


def similarity_network(name: str, revision: str | None, max_length: int) -> Network:
    """A sentence encoder whose embedding is the mean of its tokens, at unit length."""
    folder = model_folder(name, revision)
    with reading_model(name):
        model = AutoModel.from_pretrained(folder, use_safetensors=True, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(folder)

    def forward(**inputs: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(model(**inputs).last_hidden_state.float().mean(dim=1), dim=1)

    return Network(model, forward, tokenizer, min(max_length, tokenizer.model_max_length))


def _adapted(folder: Path) -> Classifier:
    # Imported here because peft is slow to import, and only adapters need it.
    from kpa.runtime.adapters import merge_adapter

    adapter = read_config(folder, "adapter_config.json")
    base = load_classifier(adapter["base_model_name_or_path"], adapter["revision"])
    narrow_positions(base.model)
    with reading_model(folder):
        return Classifier(merge_adapter(base.model, folder), base.tokenizer, base.entailment)


def _entailment_label(labels: dict[str, str], name: str | Path) -> int:
    for place, label in labels.items():
        if label.lower().startswith("entail") and len(labels) > 1:
            return int(place)
    raise KpaError(
        f"{name} has no entailment label to weigh against others (its labels: {list(labels.values())}). "
        "Name an NLI model, or put the labels' names under id2label in its config.json."
    )
