"""One process at a time in an output folder."""

import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables.moves import clear_leftovers

_POLL_SECONDS = 0.05

_bookkeeping = threading.Lock()
_descriptors: dict[Path, int] = {}
_holders: Counter[Path] = Counter()


@contextmanager
def locked_folder(out: str | Path, *, wait: float = 0) -> Iterator[None]:
    """Keep other processes from saving into `out`, and first undo what a killed one left half done.

    Every thread of this process may enter again. Another process is waited for up to `wait` seconds.
    The system releases the lock when its holder dies, so it is never stale.
    """
    folder = Path(out).resolve()
    if not folder.is_dir():
        raise KpaError(f"There is no folder {out}. Check the path.")
    deadline = time.monotonic() + wait
    while not _enter(folder):
        if time.monotonic() >= deadline:
            raise KpaError(
                f"{out} is in use by another kpa process, such as a running `kpa review`. "
                "End that one or let it finish, or name another folder."
            )
        time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        _leave(folder)


def _enter(folder: Path) -> bool:
    with _bookkeeping:
        if not _holders[folder]:
            descriptor = _lock(folder)
            if descriptor is None:
                return False
            try:
                clear_leftovers(folder)
            except BaseException:
                os.close(descriptor)
                raise
            _descriptors[folder] = descriptor
        _holders[folder] += 1
        return True


def _leave(folder: Path) -> None:
    with _bookkeeping:
        _holders[folder] -= 1
        if not _holders[folder]:
            os.close(_descriptors.pop(folder))


def _lock(folder: Path) -> int | None:
    """A descriptor that holds the lock until it is closed; None if it is taken. Unlike filelock, it leaves no file."""
    if sys.platform == "win32":
        try:
            return os.open(folder / ".kpa.lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            return None
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # some network file systems have no locks, and saving there must still work
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
    return descriptor
