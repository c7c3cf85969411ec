"""The `kpa` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kpa.cli.sharing import add_commands
from kpa.errors import exit_on_error
from kpa.frame.settings import STRICTNESSES, Settings
from kpa.runtime.processes import is_main_process


def main(argv: Sequence[str] | None = None) -> None:
    options = vars(_parser().parse_args(argv))
    logger = logging.getLogger("kpa")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO if is_main_process() and not options.get("quiet") else logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with exit_on_error():
        options.pop("command")(**options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kpa", description="From comments to a counted tree of key points.")
    parser.add_argument("--version", action="version", version=version("kpa"))
    commands = parser.add_subparsers(required=True, title="commands")

    def add(name: str, command: Any) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        subparser.set_defaults(command=command)
        return subparser

    summarize = add("summarize", _summarize)
    summarize.add_argument("file", help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or text; - for standard input")
    summarize.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    for setting in fields(Settings):
        shown = f" (default: {setting.default})" if setting.default else ""
        details: dict[str, Any] = {**setting.metadata, "help": setting.metadata["help"] + shown}
        summarize.add_argument("--" + setting.name.replace("_", "-"), **details)
    summarize.add_argument("--split-by", metavar="COLUMN", help="one summary for each value of this column")
    summarize.add_argument("--quiet", action="store_true", help="show no progress")

    rethreshold = add("rethreshold", _rethreshold)
    rethreshold.add_argument("folder", type=Path, help="a folder that kpa summarize wrote")
    rethreshold.add_argument("--out", required=True, type=Path, metavar="DIR", help="it may be the same folder")
    level = rethreshold.add_mutually_exclusive_group(required=True)
    level.add_argument("--strictness", choices=STRICTNESSES)
    level.add_argument("--threshold", type=float, dest="strictness", metavar="SCORE")
    add_commands(add)
    return parser


def _summarize(file: str, out: Path, quiet: bool, **options: Any) -> None:
    """Summarise a file of comments."""
    from kpa.pipeline.summarize import run
    from kpa.summary.split import save_split
    from kpa.tables.staging import check_writable

    check_writable(out)
    result = run(file, progress=not quiet, shared=True, **options)
    if not is_main_process():
        return
    if isinstance(result, dict):
        save_split(result, options["split_by"], out)
        for value, summary in result.items():
            print(f"\n{options['split_by']}: {value!r}")
            _show(summary)
        print(f"Open {out / 'index.html'}", file=sys.stderr)
    else:
        _save_and_show(result, out)


def _rethreshold(folder: Path, out: Path, strictness: str | float) -> None:
    """Count a saved summary again, more strictly or more loosely, without a model."""
    from kpa.summary.summary import Summary

    _save_and_show(Summary.load(folder).rethreshold(strictness), out)


def _show(summary: Any) -> None:
    print(summary, flush=True)
    for note in summary.notes:
        print(f"note: {note}", file=sys.stderr)


def _save_and_show(summary: Any, out: Path) -> None:
    summary.save(out)
    _show(summary)
    print(f"\nOpen {out / 'report.html'}", file=sys.stderr)
