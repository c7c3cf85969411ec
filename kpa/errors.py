"""The one error that kpa raises for bad input, and how commands report it."""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals
SAME_PRESS = 2.0  # the seconds after Ctrl-C in which another is ignored, so that the command can tidy up


class KpaError(ValueError):
    """Something that the user can put right. The message names the cause and the way out."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End a command with one message and a non-zero status, in place of a traceback."""
    try:
        with _interruptible():
            try:
                yield
            finally:
                if sys.stdout:
                    sys.stdout.flush()  # a closed pipe must show here, and not as Python shuts down
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. What is still buffered goes nowhere.
        for stream in sys.stdout, sys.stderr:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise SystemExit(PIPE_CLOSED) from None
    except (KpaError, OSError) as error:
        print(f"error: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        raise SystemExit(INTERRUPTED) from None


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl-C stays an interrupt, even where a library that is being imported turns it into another error."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed: list[float] = []

    def interrupt(*_: object) -> None:
        if not pressed or time.monotonic() > pressed[-1] + SAME_PRESS:
            pressed.append(time.monotonic())
            atexit.register(signal.signal, signal.SIGINT, signal.SIG_DFL)  # else one more prints a traceback there
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        if not pressed:  # else the same press may still come again
            signal.signal(signal.SIGINT, signal.default_int_handler)
