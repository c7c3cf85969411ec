"""The model that a run starts from."""

import logging
import re
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedConfig

from kpa.errors import KpaError
from kpa.matching.bundle import ModelBundle, load_bundle, load_encoder
from kpa.matching.config import BiEncoderConfig, CrossEncoderConfig
from kpa.matching.models import MODELS, BiEncoder, CrossEncoder
from kpa.matching.names import JOINED, SHIPPED, holds_matcher, matcher_folder
from kpa.runtime.adapters import add_adapter, set_dropout
from kpa.runtime.loading import MODULES, model_config, model_folder
from kpa.training.kpm.arguments import MAX_LENGTH, ModelArguments
from kpa.training.kpm.entailment import entailment_cross_encoder

logger = logging.getLogger(__name__)

_LAYER = re.compile(r"\b(?:layers?|blocks?|h)\.(\d+)\.")  # in a weight's name: BERT, ModernBERT, T5, GPT-2


def is_trained_matcher(arguments: ModelArguments) -> bool:
    folder = matcher_folder(arguments.model_name_or_path, arguments.model_revision)
    return model_config(folder).get("model_type") in MODELS


def build_bundle(arguments: ModelArguments, device: torch.device) -> ModelBundle:
    """A new matcher around a plain encoder, or a trained one to train further."""
    name, revision = arguments.model_name_or_path, arguments.model_revision
    folder = matcher_folder(name, revision)
    stored = model_config(folder)
    if stored.get("model_type") in MODELS:
        return _adjusted(load_bundle(folder, device), arguments)
    if stored.get("model_type") == JOINED:
        parts = f"{stored['cross_encoder']} and {stored['bi_encoder']}"
        raise KpaError(f"{name} only joins {parts}. Train each of those by itself.")
    if stored.get("model_type") in (None, "model2vec"):
        raise KpaError(f"{name} is no transformer, so it can match but not be trained.")
    encoder, tokenizer = load_encoder(name, revision)
    shared = {
        "encoder_config": encoder.config,
        "attn_implementation": encoder.config._attn_implementation,  # a config resets those nested in it
        "use_topic": arguments.use_topic,
        "languages": arguments.languages or None,
        "max_length": _max_length(arguments.max_length, tokenizer, encoder.config),
    }
    if arguments.architecture != "cross":
        pooling = arguments.pooling or _own_pooling(folder)
        return ModelBundle(BiEncoder(BiEncoderConfig(pooling=pooling, **shared), encoder), tokenizer)
    if arguments.entailment_head:
        return ModelBundle(entailment_cross_encoder(name, revision, encoder, **shared), tokenizer)
    fusion = None
    if arguments.sbert_fusion:
        from kpa.matching.sbert import Fusion

        fusion = Fusion(_fusion_folder(arguments.sbert_fusion), device)
    config = CrossEncoderConfig(
        pooling=arguments.pooling or "cls",
        sbert_fusion=arguments.sbert_fusion,
        fusion_size=fusion.size if fusion else 0,
        fusion_as_encoded=bool(fusion),
        **shared,
    )
    return ModelBundle(CrossEncoder(config, encoder), tokenizer, fusion)


def _fusion_folder(name: str) -> Path:
    if (name in SHIPPED and not Path(name).is_dir()) or holds_matcher(folder := model_folder(name)):
        raise KpaError(
            f"{name} is a matcher, which --sbert_fusion can't take. Name a plain sentence-transformers model, "
            "such as sentence-transformers/paraphrase-mpnet-base-v2."
        )
    return folder


def _own_pooling(folder: Path) -> str:
    if not (folder / MODULES).exists():
        return "avg_last"
    from kpa.matching.sbert import pooling_to_train

    return pooling_to_train(folder)


def _max_length(asked: int | None, tokenizer: Any, config: PreTrainedConfig) -> int:
    """As far as that many tokens fit. RoBERTa and its kin keep two positions back; XLNet has no limit, and says -1."""
    positions = getattr(config, "max_position_embeddings", -1)
    most = min(tokenizer.model_max_length, positions - 2 if positions > 0 else float("inf"))
    if asked and asked > most:
        logger.warning("This encoder reads at most %d tokens, so that is the --max_length.", most)
    return int(min(asked or MAX_LENGTH, most))


def _adjusted(bundle: ModelBundle, arguments: ModelArguments) -> ModelBundle:
    config = bundle.model.config
    own = {
        "architecture": "bi" if isinstance(bundle.model, BiEncoder) else "cross",
        "pooling": config.pooling,
        "use_topic": config.use_topic,
        "sbert_fusion": getattr(config, "sbert_fusion", None),
    }
    for name, value in own.items():
        if getattr(arguments, name) not in (None, False, value):
            raise KpaError(
                f"{arguments.model_name_or_path} is a trained matcher whose {name} is {value}. "
                f"Leave out --{name}, or start from a plain encoder."
            )
    if arguments.entailment_head and not config.head_activation:
        logger.warning("--entailment_head has no effect: a trained matcher keeps its own head.")
    if arguments.max_length:
        config.max_length = _max_length(arguments.max_length, bundle.tokenizer, bundle.model.encoder.config)
    config.thresholds = None  # they were of the weights that training starts from, and no checkpoint may keep them
    config.languages = arguments.languages or config.languages
    return bundle


def make_trainable(bundle: ModelBundle, arguments: ModelArguments) -> torch.nn.Module:
    """The module to train: the model itself, or the model inside an adapter."""
    encoder = bundle.model.encoder
    if arguments.frozen_layers >= encoder.config.num_hidden_layers:
        raise KpaError(f"--frozen_layers must be below this backbone's {encoder.config.num_hidden_layers} layers.")
    if arguments.frozen_layers and not any(map(_LAYER.search, encoder.state_dict())):
        logger.warning("--frozen_layers freezes only the embeddings: this backbone has no separate layers to freeze.")
    trainable = bundle.model.requires_grad_(True)
    if arguments.lora_rank:
        heads = [name for name in ("hidden_head", "classifier") if hasattr(bundle.model, name)]
        trainable = add_adapter(bundle.model, arguments.lora_rank, heads, arguments.init_adapter)
    for name, parameter in encoder.named_parameters():
        layer = _LAYER.search(name)
        is_low = int(layer[1]) < arguments.frozen_layers if layer else arguments.frozen_layers and "embedding" in name
        # No pooling reads the last two, and distributed training stops at a weight that gets no gradient.
        if is_low or name.startswith(("pooler.", "mask_emb")):
            parameter.requires_grad = False
    if arguments.encoder_dropout is not None:
        set_dropout(encoder, arguments.encoder_dropout)
    return trainable
