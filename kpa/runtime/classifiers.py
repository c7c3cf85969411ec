"""A small network that sorts single texts into classes: a public encoder with a shipped adapter."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kpa.runtime.engine_choice import load_engine
from kpa.runtime.engines import Engine, Network
from kpa.runtime.hardware import resolve_precision
from kpa.runtime.loading import LOAD_OPTIONS, adapter_base, fingerprint, model_folder, reading_model

MAX_LENGTH = 40  # tokens


def load_classifier(folder: Path, classes: Sequence[str], precision: str, *, shared: bool = False) -> Engine:
    """It gives a text's logit for each of the `classes`."""
    precision = resolve_precision(precision, int8_is_checked=True, shared=shared)
    load = partial(_trained_network, folder, classes)
    return load_engine(load, precision, partial(fingerprint, folder), shared=shared)


def untrained_network(name: str, revision: str | None, classes: Sequence[str]) -> Network:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from kpa.runtime.deberta import narrow_positions

    folder = model_folder(name, revision)
    with reading_model(name):
        model = AutoModelForSequenceClassification.from_pretrained(
            folder, id2label=dict(enumerate(classes)), ignore_mismatched_sizes=True, **LOAD_OPTIONS
        )
        narrow_positions(model)
        return network_of(model, AutoTokenizer.from_pretrained(folder))


def network_of(model: Any, tokenizer: Any) -> Network:
    return Network(model, lambda **inputs: model(**inputs).logits, tokenizer, MAX_LENGTH)


def _trained_network(folder: Path, classes: Sequence[str]) -> Network:
    from kpa.runtime.adapters import merge_adapter

    base = untrained_network(*adapter_base(folder), classes)
    with reading_model(folder):
        return network_of(merge_adapter(base.model, folder), base.tokenizer)
