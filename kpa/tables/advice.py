"""What to tell the user of a file. Only a summary's comments have flags that say how to read them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

logger = logging.getLogger(__name__)

_other_file = ContextVar[str | Path | None]("other_file", default=None)


@contextmanager
def other_file(name: str | Path) -> Iterator[None]:
    """While it is read, warnings name it, and no advice names a flag."""
    token = _other_file.set(name)
    try:
        yield
    finally:
        _other_file.reset(token)


def by_flag(advice: str, otherwise: str = "") -> str:
    return advice if _other_file.get() is None else otherwise


def warn(message: str) -> None:
    name = _other_file.get()
    logger.warning(message if name is None else f"{name}: {message}")
