"""From a matcher's name to its running network. One whose int8 copy is cached loads without torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kpa.errors import KpaError
from kpa.matching.names import BI_ENCODER, CROSS_ENCODER, JOINED, SHIPPED, matcher_folder
from kpa.runtime.engine_choice import load_engine
from kpa.runtime.engines import Engine, Network
from kpa.runtime.hardware import best_device, resolve_precision
from kpa.runtime.loading import MODULES, fingerprint, model_config, read_config

Pair = tuple[str, str]
_SBERT_CONFIG = "config_sentence_transformers.json"


@dataclass(frozen=True)
class RunningModel:
    """`engine` gives a text's embedding or a pair's two logits. With SBERT fusion, `fused_logits` adds to those.

    A joined matcher is its cross-encoder, with the `bi_encoder` beside it.
    """

    engine: Engine
    config: Mapping[str, Any]
    fused_logits: Callable[[Sequence[Pair]], NDArray[np.float32]] | None = None
    folder: Path | None = None
    bi_encoder: "RunningModel | None" = None


def load_model(name: str | Path, revision: str | None, precision: str, *, shared: bool = False) -> RunningModel:
    precision = resolve_precision(precision, int8_is_checked=name in SHIPPED, shared=shared)
    folder = matcher_folder(name, revision)
    config = model_config(folder)
    if config.get("model_type") == JOINED:
        cross, bi = (
            load_model(config[part], None, precision, shared=shared) for part in ("cross_encoder", "bi_encoder")
        )
        return replace(cross, config={**cross.config, **config}, bi_encoder=bi)
    engine = partial(load_engine, precision=precision, fingerprint=partial(fingerprint, folder), shared=shared)
    if config.get("model_type") not in (BI_ENCODER, CROSS_ENCODER):
        if _is_classifier(folder, config):
            raise KpaError(
                f"{name} is a cross-encoder or classifier that kpa did not train as a matcher, and has no sentence "
                "embeddings. Name a sentence encoder, or train a matcher from it with "
                f"`run_kpm.py --entailment_head --architecture cross --do_train --model_name_or_path {name}`."
            )
        return RunningModel(engine(partial(_plain_network, folder)), {}, folder=folder)
    bundle = cache(partial(_bundle, folder))
    fused_logits = bundle().fused_logits if config.get("sbert_fusion") else None
    return RunningModel(engine(lambda: bundle().network()), config, fused_logits, folder)


def _is_classifier(folder: Path, config: Mapping[str, Any]) -> bool:
    """sentence-transformers would drop its head, and pool states that were never trained to be compared."""
    if not (folder / MODULES).exists():
        return any(name.endswith("ForSequenceClassification") for name in config.get("architectures") or ())
    return (folder / _SBERT_CONFIG).exists() and read_config(folder, _SBERT_CONFIG).get("model_type") == "CrossEncoder"


def _bundle(folder: Path) -> Any:
    from kpa.matching.bundle import load_bundle

    return load_bundle(folder, best_device())


def _plain_network(folder: Path) -> Network:
    from kpa.matching.sbert import sbert_network

    return sbert_network(folder)
