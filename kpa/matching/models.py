"""The matchers' networks. Importing this module lets `AutoModel.from_pretrained` load them."""

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.activations import ACT2FN
from transformers.modeling_outputs import SequenceClassifierOutput

from kpa.matching.config import BiEncoderConfig, CrossEncoderConfig, MatcherConfig
from kpa.matching.pooling import POOLINGS, check_pooling
from kpa.runtime.deberta import narrow_positions

CLASS_TOKEN_LAST = ("xlnet",)


class MatcherModel(PreTrainedModel):
    """Any `AutoModel` encoder, and a pooling."""

    base_model_prefix = "matcher"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: MatcherConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        check_pooling(config.pooling, self.config.encoder_config.num_hidden_layers)
        self.encoder = AutoModel.from_config(self.config.encoder_config) if encoder is None else encoder
        self.config.encoder_config = self.encoder.config

    def pool(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, token_type_ids: Tensor | None = None
    ) -> Tensor:
        pooling = POOLINGS[self.config.pooling]
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        output = self.encoder(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=pooling.depth > 1, **segments
        )
        layers = output.hidden_states if pooling.depth > 1 else [output.last_hidden_state]
        return pooling.pool(layers, attention_mask, self.encoder.config.model_type in CLASS_TOKEN_LAST)


class BiEncoder(MatcherModel):
    """Embeds sentences and key points apart, so that all pairs are scored by one matrix product."""

    config_class = BiEncoderConfig

    def __init__(self, config: BiEncoderConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        self.post_init()

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, token_type_ids: Tensor | None = None
    ) -> Tensor:
        """An embedding of unit length for each text."""
        return torch.nn.functional.normalize(self.pool(input_ids, attention_mask, token_type_ids).float(), dim=-1)


class CrossEncoder(MatcherModel):
    """Reads a sentence and a key point together, and gives two logits: no match, match."""

    config_class = CrossEncoderConfig

    def __init__(self, config: CrossEncoderConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        if config.head_activation:
            self.hidden_head = torch.nn.Linear(self.encoder.config.hidden_size, self.encoder.config.hidden_size)
        self.dropout = torch.nn.Dropout(config.dropout)
        self.classifier = torch.nn.Linear(self.encoder.config.hidden_size + 2 * config.fusion_size, 2)
        self.post_init()
        if config.narrow_positions:  # last, since `post_init` would take the kept positions for new weights
            narrow_positions(self.encoder)

    def pool(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, token_type_ids: Tensor | None = None
    ) -> Tensor:
        pooled = super().pool(input_ids, attention_mask, token_type_ids)
        return ACT2FN[self.config.head_activation](self.hidden_head(pooled)) if self.config.head_activation else pooled

    def classify(self, pooled: Tensor, sbert_embeddings: Tensor | None = None) -> Tensor:
        """`sbert_embeddings` holds the sentence's embedding, then the key point's, for each pair."""
        features = pooled if sbert_embeddings is None else torch.cat([pooled, sbert_embeddings], dim=-1)
        return self.classifier(self.dropout(features))

    def unfused_logits(self, **inputs: Tensor) -> Tensor:
        """The classifier is linear, so the logits are these plus `fused_logits`, and an engine needs only tokens."""
        pooled = self.pool(**inputs).float()
        with torch.autocast(pooled.device.type, enabled=False):
            return self.classify(torch.nn.functional.pad(pooled, (0, 2 * self.config.fusion_size)))

    def fused_logits(self, sbert_embeddings: Tensor) -> Tensor:
        nothing = sbert_embeddings.new_zeros(len(sbert_embeddings), self.encoder.config.hidden_size)
        return self.classify(nothing, sbert_embeddings) - self.classify(nothing, 0 * sbert_embeddings)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        sbert_embeddings: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        logits = self.classify(self.pool(input_ids, attention_mask, token_type_ids), sbert_embeddings)
        loss = None if labels is None else torch.nn.functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)


MODELS: dict[str, type[MatcherModel]] = {model.config_class.model_type: model for model in (BiEncoder, CrossEncoder)}

for _model_type, _model in MODELS.items():
    AutoConfig.register(_model_type, _model.config_class, exist_ok=True)
    AutoModel.register(_model.config_class, _model, exist_ok=True)
