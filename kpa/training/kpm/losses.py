"""A bi-encoder's losses. Logits and labels are [arguments, key points]."""

import torch
from torch import Tensor

from kpa.evaluation.mean_average_precision import UNDECIDED


def pair_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross entropy over the pairs whose target is not NaN. It makes scores comparable across texts."""
    known = ~targets.isnan()
    total = torch.nn.functional.binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum")
    return total / known.sum().clamp(min=1)


def contrastive_loss(logits: Tensor, between_arguments: Tensor, labels: Tensor) -> Tensor:
    """Rank an argument's key points above the others, and arguments that share one above those that can't."""
    matches, maybe = (labels == 1).float(), (labels != 0).float()
    others = ~torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    same, apart = (matches @ matches.T > 0) & others, (maybe @ maybe.T == 0) & others
    return _softmax_loss(logits, labels == 1, labels != UNDECIDED) + _softmax_loss(
        between_arguments, same, same | apart
    )


def _softmax_loss(logits: Tensor, right: Tensor, known: Tensor) -> Tensor:
    log_shares = logits.masked_fill(~known, -1e4).log_softmax(dim=1)
    rows = (log_shares * right).sum(dim=1) / right.sum(dim=1).clamp(min=1)
    return -rows.sum() / right.any(dim=1).sum().clamp(min=1)
