"""The `kpa` command: wiring only."""

from kpa.cli.commands import main

__all__ = ["main"]
