"""Starting a cross-encoder from a model that already knows entailment, or relevance."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from kpa.hierarchy.scorers.networks import load_classifier
from kpa.matching.config import CrossEncoderConfig
from kpa.matching.models import CrossEncoder
from kpa.runtime.loading import LOAD_OPTIONS, model_folder, reading_model


@torch.no_grad()
def entailment_cross_encoder(name: str, revision: str | None, encoder: Any, **settings: Any) -> CrossEncoder:
    """Its logit of a match is an NLI model's of entailment, against the mean of its other labels.

    A reranker has just one logit, and the key point is its query.
    """
    is_reranker = encoder.config.num_labels == 1
    if is_reranker:
        folder = model_folder(name, revision)
        with reading_model(name):
            start, match = AutoModelForSequenceClassification.from_pretrained(folder, **LOAD_OPTIONS), 0
    else:
        nli = load_classifier(name, revision)
        start, match = nli.model, nli.entailment
    # BERT, RoBERTa and DeBERTa all end in a hidden layer on the class token, and then the labels' layer.
    outside = (module for place, module in start.named_modules() if ".encoder." not in place)
    *_, hidden, labels = (module for module in outside if isinstance(module, torch.nn.Linear))
    config = CrossEncoderConfig(
        format_version=3 if is_reranker else 2,
        pooling="cls",
        head_activation=getattr(start.config, "pooler_hidden_act", "tanh"),
        narrow_positions=True,
        key_point_first=is_reranker,
        **settings,
    )
    model = CrossEncoder(config, encoder)
    model.hidden_head.load_state_dict(hidden.state_dict())
    for kind, values in labels.named_parameters():
        getattr(model.classifier, kind).copy_(_no_and_yes(values, match))
    return model


def _no_and_yes(by_label: Tensor, match: int) -> Tensor:
    others = by_label[torch.arange(len(by_label)) != match]
    return torch.stack([others.sum(dim=0) / max(1, len(others)), by_label[match]])
