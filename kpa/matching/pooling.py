"""The four ways in which Cosenza (2021) turns a transformer's hidden states into one vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from kpa.errors import KpaError


@dataclass(frozen=True)
class Pooling:
    """`pool(layers, mask, class_token_last)` reads the last `depth` of the layers' outputs."""

    pool: Callable[[Sequence[Tensor], Tensor | None, bool], Tensor]
    depth: int


def _class_token(states: Tensor, mask: Tensor | None, last: bool) -> Tensor:
    if mask is None:
        return states[:, -1 if last else 0]
    # The first or last real token, whichever side the padding is on.
    position = mask.cumsum(dim=1).argmax(dim=1) if last else mask.argmax(dim=1)
    return states[torch.arange(len(states)), position]


def _mean(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states.mean(dim=1)
    weights = mask.unsqueeze(-1).to(states.dtype)
    return (states * weights).sum(dim=1) / weights.sum(dim=1)


POOLINGS = {
    "cls": Pooling(lambda layers, mask, last: _class_token(layers[-1], mask, last), depth=1),
    "avg_last": Pooling(lambda layers, mask, _: _mean(layers[-1], mask), depth=1),
    "avg_2ndlast": Pooling(lambda layers, mask, _: _mean(layers[-2], mask), depth=2),
    "avg_sumlast4": Pooling(lambda layers, mask, _: _mean(torch.stack(list(layers[-4:])).sum(dim=0), mask), depth=4),
}


def check_pooling(name: str, layers: int) -> None:
    if name not in POOLINGS:
        raise KpaError(f"Unknown --pooling {name!r}. Choose from {', '.join(POOLINGS)}.")
    if POOLINGS[name].depth > layers:
        raise KpaError(
            f"--pooling {name} needs {POOLINGS[name].depth} layers, and this backbone has {layers}. "
            "Use cls or avg_last, or a deeper backbone."
        )
