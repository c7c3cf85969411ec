"""From a name to a matcher. A bi-encoder whose int8 copy is cached loads without torch."""

from functools import partial
from pathlib import Path

from kpa.matching.bi_matcher import BiMatcher
from kpa.matching.matcher import Matcher
from kpa.runtime.engines import Network, load_engine
from kpa.runtime.folders import shipped_folder
from kpa.runtime.hardware import best_device, resolve_precision
from kpa.runtime.loading import fingerprint, model_folder, read_config

SHIPPED = {"default": "kpm-default", "accurate": "kpm-accurate"}  # folders in model_cards/
ALIASES = {"multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
BI_ENCODER, CROSS_ENCODER = "kpa-bi-encoder", "kpa-cross-encoder"


def matcher_folder(name: str | Path, revision: str | None = None) -> Path:
    if name in SHIPPED:
        return shipped_folder("model_cards") / SHIPPED[str(name)]
    return model_folder(ALIASES.get(str(name), name), revision)


def load_matcher(name: str | Path, revision: str | None, precision: str) -> Matcher:
    precision = resolve_precision(precision, int8_is_checked=name in SHIPPED)
    folder = matcher_folder(name, revision)
    config = read_config(folder)
    engine = partial(load_engine, precision=precision, fingerprint=partial(fingerprint, folder))
    if config.get("model_type") == BI_ENCODER:
        return BiMatcher.trained(engine(partial(_bi_network, folder)), config)
    if config.get("model_type") == CROSS_ENCODER:
        from kpa.matching.networks import load_parts

        parts = load_parts(folder, best_device())
        return parts.matcher(engine(parts.network))
    return BiMatcher(engine(partial(_plain_network, folder)))


def _bi_network(folder: Path) -> Network:
    from kpa.matching.networks import load_parts

    return load_parts(folder).network()


def _plain_network(folder: Path) -> Network:
    from kpa.matching.sbert import sbert_network

    return sbert_network(folder)
