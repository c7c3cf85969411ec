"""Sharing work between the processes that `accelerate launch` or `torchrun` started."""

import atexit
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import ModuleType
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def is_main_process() -> bool:
    return _rank() == 0


def gather(item: Item) -> list[Item]:
    """Every process's `item`, by rank. It returns once all processes have called it."""
    if process_count() == 1:
        return [item]
    items = [item] * process_count()
    _distributed().all_gather_object(items, item)
    return items


def share(work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]) -> list[Result]:
    """Do `work` on this process's part of `items`, and return every result, in order, in every process.

    All processes must call this with the same items.
    """
    count = process_count()
    parts = gather(list(work(items[_rank() :: count])))
    return [parts[index % count][index // count] for index in range(len(items))]


def _rank() -> int:
    return int(os.environ.get("RANK", 0))


def _distributed() -> ModuleType:
    import torch.distributed as distributed

    if not distributed.is_initialized():
        distributed.init_process_group("gloo")
    _leave_at_exit(distributed)
    return distributed


@cache
def _leave_at_exit(distributed: ModuleType) -> None:
    if distributed.get_backend() == "gloo":  # its threads may abort a process that ends while they live
        atexit.register(lambda: distributed.is_initialized() and distributed.destroy_process_group())
