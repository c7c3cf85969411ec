"""`kpa export`: a bi-encoder as a folder that sentence-transformers loads without this package."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from kpa.errors import KpaError
from kpa.hub.cards import CARD, RECIPE, model_card
from kpa.hub.run_files import finished_model
from kpa.matching.bundle import ModelBundle, load_bundle
from kpa.matching.models import CLASS_TOKEN_LAST
from kpa.matching.names import BI_ENCODER, matcher_folder
from kpa.runtime.folders import make_weights_readable
from kpa.runtime.loading import LOAD_OPTIONS, model_config, reading_model
from kpa.tables.staging import check_writable, staged_folder

logger = logging.getLogger(__name__)

# For the poolings that read more than the last layer: the weights of the last few.
_LAYER_WEIGHTS = {"avg_2ndlast": [1.0, 0.0], "avg_sumlast4": [1.0, 1.0, 1.0, 1.0]}


def export(name: str, out: Path, revision: str | None = None) -> None:
    """The embeddings are those of `BiMatcher.embed` with no topic."""
    if finished_model(out):
        raise KpaError(f"{out} already holds a model. Name another folder with --out.")
    check_writable(out)
    source = matcher_folder(name, revision)
    if model_config(source).get("model_type") != BI_ENCODER:
        raise KpaError(f"{name} is not one of kpa's bi-encoders. Train one with --architecture bi.")
    bundle = load_bundle(source)
    with TemporaryDirectory() as scratch, staged_folder(out, record=False) as folder:
        _sentence_transformer(bundle, Path(scratch)).save(str(folder), create_model_card=False)
        make_weights_readable(folder)
        if (source / RECIPE).exists():
            model_card(source, exported_to=out).save(folder / CARD)
    logger.info("Wrote %s", out)


def _sentence_transformer(bundle: ModelBundle, scratch: Path) -> SentenceTransformer:
    config, encoder = bundle.model.config, bundle.model.encoder
    weights = _LAYER_WEIGHTS.get(config.pooling)
    encoder.config.output_hidden_states = weights is not None
    with reading_model(scratch):
        encoder.save_pretrained(scratch)
        bundle.tokenizer.save_pretrained(scratch)
        steps = [modules.Transformer(str(scratch), max_seq_length=config.max_length, model_kwargs=dict(LOAD_OPTIONS))]
    size, layers = encoder.config.hidden_size, encoder.config.num_hidden_layers
    if weights:
        first = layers + 1 - len(weights)  # the embeddings count as layer 0
        steps.append(modules.WeightedLayerPooling(size, layers, first, torch.nn.Parameter(torch.tensor(weights))))
    class_token = "lasttoken" if encoder.config.model_type in CLASS_TOKEN_LAST else "cls"
    steps += [modules.Pooling(size, class_token if config.pooling == "cls" else "mean"), modules.Normalize()]
    return SentenceTransformer(modules=steps, device="cpu")
