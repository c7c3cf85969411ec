"""The engine for a precision. Only the one chosen is imported."""

from collections.abc import Callable

from kpa.runtime.engines import Engine, Network
from kpa.runtime.hardware import best_device


def load_engine(
    load: Callable[[], Network], precision: str, fingerprint: Callable[[], str], *, shared: bool = False
) -> Engine:
    """An engine at `precision` (fp32, bf16 or int8).

    An int8 copy is cached under `fingerprint()`, so that later runs call neither `load` nor torch.
    """
    if precision == "int8":
        from kpa.runtime.int8_engine import Int8Engine

        return Int8Engine.cached(load, fingerprint(), shared=shared)
    from kpa.runtime.torch_engine import TorchEngine

    network = load()
    network.model.to(best_device())
    return TorchEngine(network, precision, shared=shared)
