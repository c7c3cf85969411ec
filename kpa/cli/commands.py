"""The `kpa` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import argparse
import atexit
import gc
import io
import logging
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kpa.cli.sharing import add_commands
from kpa.frame.settings import STRICTNESSES, Settings, flag_of
from kpa.runtime.paths import user_path
from kpa.runtime.processes import is_main_process


def run_command(argv: Sequence[str] | None) -> None:
    sys.stderr = sys.stderr or io.StringIO()  # it may be closed, which is no reason to stop
    options = vars(_parser().parse_args(argv))
    logger = logging.getLogger("kpa")
    logger.handlers = [logging.StreamHandler()]
    level = logging.WARNING if options.get("quiet") else logging.INFO
    logger.setLevel(level if is_main_process() else logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    options.pop("command")(**options)


class _KeepLast(argparse.Action):
    """Some flags may be repeated, so one that may not says so. It shows no value, since a URL may hold a key."""

    is_given = False

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.is_given:
            print(f"{option_string} takes one value, so only the last one counts.", file=sys.stderr)
        self.is_given = True
        setattr(namespace, self.dest, values)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kpa", description="From comments to a counted tree of key points.")
    parser.add_argument("--version", action="version", version=version("kpa"))
    commands = parser.add_subparsers(required=True, title="commands")

    def add(name: str, command: Any) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        subparser.set_defaults(command=command)
        subparser.register("action", None, _KeepLast)
        return subparser

    summarize = add("summarize", _summarize)
    summarize.add_argument("file", help="CSV, a workbook, SPSS, JSON, Parquet or text; - for standard input")
    summarize.add_argument("--out", required=True, type=user_path, metavar="DIR", help="the folder to write to")
    for setting in fields(Settings):
        shown = f" (default: {setting.default})" if setting.default else ""
        details: dict[str, Any] = {**setting.metadata, "help": setting.metadata["help"] + shown}
        summarize.add_argument(flag_of(setting.name), **details)
    summarize.add_argument("--split-by", metavar="COLUMN", help="one summary for each value of this column")
    summarize.add_argument("--judge-url", metavar="URL", help="send some sentences to this OpenAI-compatible server")
    summarize.add_argument("--quiet", action="store_true", help="show no progress; warnings stay")

    rethreshold = add("rethreshold", _rethreshold)
    rethreshold.add_argument("folder", type=user_path, help="a folder that kpa summarize wrote")
    rethreshold.add_argument("--out", required=True, type=user_path, metavar="DIR", help="it may be the same folder")
    level = rethreshold.add_mutually_exclusive_group(required=True)
    level.add_argument("--strictness", choices=STRICTNESSES, help="how close a match must be")
    level.add_argument("--threshold", type=float, dest="strictness", metavar="SCORE", help="the least score of a match")

    review = add("review", _review)
    review.add_argument("folder", type=user_path, help="a folder that kpa summarize wrote")
    review.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: any that is free)")
    review.add_argument("--no-browser", action="store_true", help="only print the address")
    add_commands(add)
    return parser


def _summarize(file: str, out: Path, quiet: bool, text_column: list[str] | None, **options: Any) -> None:
    """Summarise a file of comments."""
    # Nearly all that a run makes lives to its end, so a search for cycles is wasted, and so is the last one.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from kpa.frame.journal import check_none_lost
    from kpa.pipeline.questions import own_folders
    from kpa.pipeline.summarize import run
    from kpa.summary.folder import FILES, warn_of_frames
    from kpa.tables.staging import check_input_stays, check_writable
    from kpa.tables.table import fold

    check_writable(out)
    check_input_stays(file, out, FILES)
    if options["key_points"] is None:
        check_none_lost(out)
        warn_of_frames(out, is_split=options["split_by"] is not None or len(text_column or ()) > 1)
    columns = text_column[0] if text_column and len(text_column) == 1 else text_column
    result = run(file, text_column=columns, progress=not quiet, shared=True, **options)
    if not is_main_process():
        return
    own = own_folders(options["key_points"], out) if options["split_by"] is None else {}
    if not isinstance(result, dict) and fold(column := str(result.settings.text_column)) in map(fold, own):
        result = {column: result}
    if isinstance(result, dict):
        _save_and_show_parts(result, options["split_by"], file, out, own)
    else:
        _save_and_show(result, out)


def _rethreshold(folder: Path, out: Path, strictness: str | float) -> None:
    """Count a saved summary again, more strictly or more loosely, without a model."""
    from kpa.review.desk import reviewed_summary

    _save_and_show(reviewed_summary(folder).rethreshold(strictness), out)


def _review(folder: Path, port: int, no_browser: bool) -> None:
    """Correct, teach and audit a saved summary in the browser."""
    import threading
    import webbrowser

    from kpa.frame.supplied import sheets_saved_since
    from kpa.review.desk import Desk
    from kpa.review.server import Server, make_ready
    from kpa.tables.locking import locked_folder

    desk = Desk(folder, progress=True)
    with locked_folder(desk.folder):
        server = Server(desk, port)
        make_ready(desk)
        print(f"Review at {server.address}\nCtrl-C writes the files and ends it.", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()
        if desk.actions or sheets_saved_since(desk.folder):
            _show(desk.save())
            print(f"\nOpen {desk.folder / 'report.html'}", file=sys.stderr)


def _show(summary: Any, said: Collection[str] = ()) -> None:
    print(summary, flush=True)
    for note in summary.notes:
        if note not in said:
            print(f"note: {note}", file=sys.stderr)


def _save_and_show(summary: Any, out: Path) -> None:
    summary.save(out)
    _show(summary)
    print(f"\nOpen {out / 'report.html'}", file=sys.stderr)


def _save_and_show_parts(
    summaries: Mapping[str, Any], split_by: str | None, file: str, out: Path, own: Mapping[str, str]
) -> None:
    from kpa.summary.folder import FILES, INDEX
    from kpa.summary.split import folder_names, save_split
    from kpa.tables.staging import check_input_stays

    has_questions = len({summary.settings.text_column for summary in summaries.values()}) > 1
    heading = " and ".join(filter(None, ["question" if has_questions else None, split_by])) or "question"
    folders = folder_names(summaries, out, own).values()
    check_input_stays(file, out, [INDEX, *(f"{folder}/{name}" for folder in folders for name in FILES)])
    save_split(summaries, heading, out, own)
    first, *others = summaries.values()
    common = [note for note in first.notes if all(note in other.notes for other in others)]
    for name, summary in summaries.items():
        question = summary.settings.question if has_questions else None
        print(f"\n{heading}: {name!r}" + (f", {question!r}" if question and question not in name else ""))
        _show(summary, said=common)
    print("", *(f"note: {note}" for note in common), f"Open {out / INDEX}", sep="\n", file=sys.stderr)
