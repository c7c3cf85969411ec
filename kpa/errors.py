"""The one error that kpa raises for bad input, and how commands report it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130


class KpaError(ValueError):
    """Something that the user can put right. The message names the cause and the way out."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End a command with one message and a non-zero status, in place of a traceback."""
    try:
        yield
    except (KpaError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        raise SystemExit(INTERRUPTED) from None
