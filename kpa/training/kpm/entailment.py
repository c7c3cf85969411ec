"""Starting a cross-encoder from a model that already knows entailment."""

from typing import Any

import torch

from kpa.hierarchy.scorers.networks import load_classifier
from kpa.matching.config import CrossEncoderConfig
from kpa.matching.models import CrossEncoder


@torch.no_grad()
def entailment_cross_encoder(name: str, revision: str | None, encoder: Any, **settings: Any) -> CrossEncoder:
    """Its logit of a match is the NLI model's of entailment, against the mean of its other labels."""
    nli = load_classifier(name, revision)
    # BERT, RoBERTa and DeBERTa all end in a hidden layer on the class token, and then the labels' layer.
    *_, hidden, labels = (module for module in nli.model.modules() if isinstance(module, torch.nn.Linear))
    config = CrossEncoderConfig(
        format_version=2,
        pooling="cls",
        head_activation=getattr(nli.model.config, "pooler_hidden_act", "tanh"),
        narrow_positions=True,
        **settings,
    )
    model = CrossEncoder(config, encoder)
    model.hidden_head.load_state_dict(hidden.state_dict())
    others = torch.arange(labels.out_features) != nli.entailment
    for kind, values in labels.named_parameters():
        getattr(model.classifier, kind).copy_(torch.stack([values[others].mean(dim=0), values[nli.entailment]]))
    return model
