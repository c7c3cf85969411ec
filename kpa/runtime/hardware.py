"""What this machine is good at. torch is imported only where the answer needs it."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

from kpa.errors import KpaError
from kpa.runtime.processes import gather

if TYPE_CHECKING:
    import torch

logger = logging.getLogger(__name__)

PRECISIONS = ("auto", "fp32", "bf16", "int8")


def launched_on_cpu() -> bool:
    """Whether `accelerate launch` was told to use the processor."""
    return os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true", "yes")


def leave_gpu_alone() -> None:
    """For the rest of this process, as if so launched. Without a GPU there is nothing to change."""
    if has_gpu():
        os.environ["ACCELERATE_USE_CPU"] = "true"


def has_gpu() -> bool:
    if launched_on_cpu() or not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False
    import torch

    return bool(torch.cuda.is_available())


def best_device() -> "torch.device":
    import torch

    if has_gpu():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    return torch.device("cpu")


def has_native_bf16(device_type: str) -> bool:
    """Emulated bf16 works, but is several times slower than fp32."""
    import torch

    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def core_count() -> int:
    """The cores that this process should use: its share of those allowed, or `OMP_NUM_THREADS`."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))


@contextmanager
def numpy_on_one_core() -> Iterator[None]:
    """After each product its other threads spin, on the cores that a network needs next.

    Only the BLAS in the wheels of NumPy and SciPy is held back, since torch may run on another.
    """
    blas = ThreadpoolController().select(prefix="libscipy_openblas")
    is_held = all(library["num_threads"] == 1 for library in blas.info())  # as by another thread, which will undo it
    with nullcontext() if is_held else blas.limit(limits=1):
        yield


def resolve_precision(precision: str, *, int8_is_checked: bool = False, shared: bool = False) -> str:
    """Turn one of `PRECISIONS` into the one to run at.

    `auto` is int8 on a processor for a model whose accuracy in int8 has been checked; otherwise it is
    bf16 where that is native, and fp32 elsewhere. Processes that share work use fp32 unless all choose alike,
    so that a score doesn't depend on which of them gave it.
    """
    own = _own_precision(precision, int8_is_checked)
    return "fp32" if shared and len(set(gather(own))) > 1 else own


def _own_precision(precision: str, int8_is_checked: bool) -> str:
    if precision not in PRECISIONS:
        raise KpaError(f"Unknown precision {precision!r}. Choose from {', '.join(PRECISIONS)}.")
    if precision in ("fp32", "int8"):
        return precision
    gpu = has_gpu()
    if precision == "auto" and int8_is_checked and not gpu:
        return "int8"
    if has_native_bf16("cuda" if gpu else "cpu"):
        return "bf16"
    if precision == "bf16":
        logger.warning("This machine has no native bf16, and emulating it is slow: using fp32.")
    return "fp32"
