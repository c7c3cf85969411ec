"""Making DeBERTa quick on short texts."""

from typing import Any

import torch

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
