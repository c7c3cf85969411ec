"""Calling a reader in a process of its own, where bad input can crash its C library.

`multiprocessing` would either fork a process that has threads, or run the user's script a second time.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Crashed(Exception):
    """The process ended without a result."""


def isolated(read: Callable[[bytes], T], data: bytes) -> T:
    """What `read(data)` returns or raises. `read` is a function at the top of its module."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((read, data)),
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    if done.returncode:
        raise Crashed(f"its reader crashed with status {done.returncode}")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _answer() -> None:
    with os.fdopen(os.dup(1), "wb") as parent:
        os.dup2(2, 1)  # so that nothing which the library prints is taken for the result
        try:
            read, data = pickle.load(sys.stdin.buffer)
            outcome = read(data)
        except Exception as error:
            outcome = error
        pickle.dump(outcome, parent)


if __name__ == "__main__":
    _answer()
