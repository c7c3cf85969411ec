"""From a name to a scorer of texts. One whose int8 copies are cached loads without torch."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from kpa.hierarchy.scorers.config import FILE_NAME, ScorerConfig, scorer_folder
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.matching.loading import load_model
from kpa.matching.names import BI_ENCODERS, MULTILINGUAL
from kpa.runtime.engine_choice import load_engine
from kpa.runtime.engines import Network
from kpa.runtime.hardware import resolve_precision
from kpa.runtime.loading import base_fingerprint, fingerprint, is_checkpoint
from kpa.text.language import has_much_foreign

logger = logging.getLogger(__name__)

SHIPPED = {name: f"kph-{name}" for name in ("default", MULTILINGUAL)}  # folders in model_cards/


def load_text_scorer(
    name: str = "default", precision: str = "auto", *, revision: str | None = None, shared: bool = False
) -> NliScorer:
    """Load a shipped scorer, or a folder or Hub id: a scorer that `run_kph.py` trained, or any NLI model.

    `revision` is a branch, tag or commit of a Hub id.
    `precision` is fp32, bf16 or int8. `auto` is int8 for a shipped scorer on a processor;
    otherwise it is bf16 where that is native, and fp32 elsewhere.
    """
    precision = resolve_precision(precision, int8_is_checked=name in SHIPPED, shared=shared)
    folder = scorer_folder(name, revision, SHIPPED)
    if is_checkpoint(folder) and not (folder / FILE_NAME).exists():
        logger.warning(
            "%s is a checkpoint, so it scores as a plain NLI model, with no similarity encoder, regression or "
            "tuned threshold. For the whole scorer, name its run's --output_dir once that has finished.",
            name,
        )
    config = ScorerConfig.read(folder)
    entailment = load_engine(
        partial(_entailment, folder, config), precision, partial(fingerprint, folder), shared=shared
    )
    if (encoder := config.similarity_model) is None:
        return NliScorer(config, entailment)
    if encoder in BI_ENCODERS:
        return NliScorer(config, entailment, load_model(encoder, None, precision).engine)
    similarity = load_engine(
        partial(_similarity, encoder, config),
        precision,
        lambda: f"{fingerprint(folder)}-similarity{base_fingerprint(encoder, config.similarity_revision)}",
    )
    return NliScorer(config, entailment, similarity)


def warn_of_other_languages(key_points: Iterable[str]) -> None:
    """Of key points that `default` is to score."""
    if has_much_foreign(key_points):
        logger.warning("Many key points are not in English, and the default scorer is. Use the scorer 'multilingual'.")


def _entailment(folder: Path, config: ScorerConfig) -> Network:
    from kpa.hierarchy.scorers.networks import load_classifier

    return load_classifier(folder).network(config.max_length)


def _similarity(encoder: str, config: ScorerConfig) -> Network:
    from kpa.hierarchy.scorers.networks import similarity_network

    return similarity_network(encoder, config.similarity_revision, config.max_length)
