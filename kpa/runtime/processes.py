"""Sharing work between the processes that `accelerate launch` or `torchrun` started."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def is_main_process() -> bool:
    return int(os.environ.get("RANK", 0)) == 0


def share(work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]) -> list[Result]:
    """Do `work` on this process's part of `items`, and return every result, in order, in every process.

    All processes must call this with the same items.
    """
    if process_count() == 1:
        return list(work(items))
    import torch.distributed as distributed

    if not distributed.is_initialized():
        distributed.init_process_group("gloo")
    count = distributed.get_world_size()
    parts: list[list[Result]] = [[] for _ in range(count)]
    distributed.all_gather_object(parts, list(work(items[distributed.get_rank() :: count])))
    return [parts[index % count][index // count] for index in range(len(items))]
