"""The `kpa` command: wiring only."""

from collections.abc import Sequence

from kpa.errors import exit_on_error

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():  # even the imports come inside it, so that an early Ctrl-C ends cleanly
        from kpa.cli.commands import run_command

        run_command(argv)
