"""The two networks behind a text scorer: an NLI classifier and a sentence encoder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from kpa.errors import KpaError
from kpa.hierarchy.scorers.config import scorer_folder
from kpa.matching.bundle import load_encoder
from kpa.matching.names import BI_ENCODERS, holds_matcher
from kpa.matching.pooling import POOLINGS
from kpa.runtime.deberta import narrow_positions
from kpa.runtime.engines import Network
from kpa.runtime.loading import ADAPTER, LOAD_OPTIONS, adapter_base, model_folder, read_config, reading_model


@dataclass(frozen=True)
class Classifier:
    """An NLI model. `entailment` and `contradiction` are the places of those labels, which vary by model."""

    model: Any
    tokenizer: Any
    entailment: int
    contradiction: int | None = None

    def log_odds(self, logits: torch.Tensor) -> torch.Tensor:
        """A column for entailment against all other labels, and one for contradiction if the model has that."""
        places = (place for place in (self.entailment, self.contradiction) if place is not None)
        return torch.cat([_against_others(logits.float(), place) for place in places], dim=1)

    def network(self, max_length: int) -> Network:
        def forward(**inputs: torch.Tensor) -> torch.Tensor:
            return self.log_odds(self.model(**inputs).logits)

        return Network(self.model, forward, self.tokenizer, min(max_length, self.tokenizer.model_max_length))


def load_classifier(name: str | Path, revision: str | None = None) -> Classifier:
    """An NLI model saved whole, or as an adapter for a public one."""
    folder = scorer_folder(name, revision)
    if (folder / ADAPTER).exists():
        return _adapted(folder)
    labels = read_config(folder).get("id2label", {})
    if (entailment := _label(labels, "entail")) is None:
        raise KpaError(
            f"{name} has no entailment label to weigh against others (its labels: {list(labels.values())}). "
            "Name an NLI model, or put the labels' names under id2label in its config.json."
        )
    with reading_model(name):
        model = AutoModelForSequenceClassification.from_pretrained(folder, **LOAD_OPTIONS)
        return Classifier(model, AutoTokenizer.from_pretrained(folder), entailment, _label(labels, "contradict"))


def similarity_network(name: str, revision: str | None, max_length: int) -> Network:
    """A sentence encoder whose embedding is the mean of its tokens, at unit length."""
    if holds_matcher(model_folder(name, revision)):
        raise KpaError(
            f"{name} is a matcher, which can't be the similarity model. "
            f"Name a plain sentence encoder, or one of: {', '.join(BI_ENCODERS)}."
        )
    model, tokenizer = load_encoder(name, revision)

    def forward(**inputs: torch.Tensor) -> torch.Tensor:
        states = model(**inputs).last_hidden_state.float()
        return torch.nn.functional.normalize(POOLINGS["avg_last"].pool([states], inputs.get("attention_mask"), False))

    return Network(model, forward, tokenizer, min(max_length, tokenizer.model_max_length))


def _adapted(folder: Path) -> Classifier:
    # Imported here because peft is slow to import, and only adapters need it.
    from kpa.runtime.adapters import merge_adapter

    base = load_classifier(*adapter_base(folder))
    narrow_positions(base.model)
    with reading_model(folder):
        return replace(base, model=merge_adapter(base.model, folder))


def _label(labels: dict[str, str], start: str) -> int | None:
    places = (int(place) for place, label in labels.items() if label.lower().startswith(start) and len(labels) > 1)
    return next(places, None)


def _against_others(logits: torch.Tensor, place: int) -> torch.Tensor:
    others = torch.cat([logits[:, :place], logits[:, place + 1 :]], dim=1)
    return logits[:, place : place + 1] - others.logsumexp(dim=1, keepdim=True)
