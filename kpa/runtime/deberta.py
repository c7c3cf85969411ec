"""Making DeBERTa quick on short texts."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import DebertaV2Encoder, DebertaV2ForSequenceClassification

# DeBERTa compares every token with all 512 relative positions, which on two key points costs as much
# as the rest of the network. Pairs of up to this many tokens never use the farther ones.
SPAN = 32


def narrow_positions(model: Any) -> None:
    """Keep a DeBERTa's relative positions within `SPAN`; farther tokens share the last one."""
    config = model.config
    # Positions are bucketed only beyond half of `position_buckets`, so those kept are exact.
    if config.model_type != "deberta-v2" or getattr(config, "position_buckets", -1) < 2 * SPAN:
        return
    encoder, middle = model.base_model.encoder, config.position_buckets
    kept = encoder.rel_embeddings.weight[middle - SPAN : middle + SPAN].detach().clone()
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(kept, freeze=False)
    attentions = [layer.attention.self for layer in encoder.layer]
    for holder in config, encoder, *attentions:
        holder.position_buckets, holder.max_relative_positions = -1, SPAN
    for attention in attentions:
        attention.pos_ebd_size = SPAN


@contextmanager
def lean_attention(model: torch.nn.Module) -> Iterator[None]:
    """For tracing: DeBERTa v3's attention without a mask, and with what it makes of positions worked out once.

    The library's own becomes some 130 small operations in each layer, which take a quarter of the time in int8.
    Where only the class token is read, the last layer passes on no other.
    """
    swapped = [
        (layer, layer.attention, encoder)
        for encoder in model.modules()
        if isinstance(encoder, DebertaV2Encoder)
        for layer in encoder.layer
        if _is_v3(layer.attention.self)
    ]
    for layer, own, encoder in swapped:
        is_last = layer is encoder.layer[-1] and _reads_class_token(model)
        layer.attention = _LeanAttention(own, encoder.get_rel_embedding(), tokens=1 if is_last else None)
    try:
        yield
    finally:
        for layer, own, _ in swapped:
            layer.attention = own


def _reads_class_token(model: Any) -> bool:
    is_pooled_so = getattr(getattr(model, "config", None), "pooling", None) == "cls"
    return is_pooled_so or isinstance(model, DebertaV2ForSequenceClassification)


def _is_v3(attention: Any) -> bool:
    return bool(
        attention.relative_attention and attention.share_att_key and {*attention.pos_att_type} == {"c2p", "p2c"}
    )


class _LeanAttention(torch.nn.Module):
    def __init__(self, attention: Any, positions: torch.Tensor, tokens: int | None) -> None:
        super().__init__()
        own, self.output, self.tokens = attention.self, attention.output, tokens
        self.own, self.heads = own, (own.num_attention_heads, own.attention_head_size)
        self.keys, self.queries = (
            project(positions).view(-1, *self.heads).permute(1, 2, 0).detach().contiguous()
            for project in (own.key_proj, own.query_proj)
        )

    def forward(self, states: torch.Tensor, *_: Any, relative_pos: torch.Tensor, **__: Any) -> tuple[Any, None]:
        own, span, shape = self.own, self.own.pos_ebd_size, states.shape
        query, key, value = (
            project(states).view(*shape[:2], *self.heads).transpose(1, 2)
            for project in (own.query_proj, own.key_proj, own.value_proj)
        )
        scores = query @ key.transpose(2, 3)
        to_key, to_query = ((span + sign * relative_pos).clamp(0, 2 * span - 1).expand_as(scores) for sign in (1, -1))
        scores = (
            scores + (query @ self.keys).gather(3, to_key) + (key @ self.queries).gather(3, to_query).transpose(2, 3)
        )
        weights = (scores / math.sqrt(3 * self.heads[1])).softmax(dim=3)
        context = (weights @ value).transpose(1, 2).reshape(shape)
        if self.tokens:
            context, states = context[:, : self.tokens], states[:, : self.tokens]
        return self.output(context, states), None
