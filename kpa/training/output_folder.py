"""A run's output folder: guarding a finished model, and replacing its files all together."""

import json
import logging
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any

import torch

from kpa.errors import KpaError
from kpa.hub.run_files import RESULTS, finished_model
from kpa.runtime.paths import is_same_place
from kpa.runtime.processes import gather
from kpa.tables.replacing import free_name
from kpa.tables.staging import check_writable, staged_folder
from kpa.training.command_line import RunArguments, flag_defaults

logger = logging.getLogger(__name__)

ADAPTER_FOLDER = "adapter"


def is_output_folder(args: RunArguments, model: str | None) -> bool:
    return model is not None and Path(model).resolve() == Path(args.output_dir).resolve()


def evaluates_own_folder(args: RunArguments, evaluated: str | None) -> bool:
    return not args.do_train and is_output_folder(args, evaluated)


def guard_output(args: RunArguments, evaluated: str | None = None, changes: str = "") -> bool:
    """Refuse a folder with a finished model, unless the run only evaluates that model, `evaluated`.

    Its card credits the results to its recipe, so there must be no `changes` from that recipe's evaluation either.
    Returns whether the model stays, and its results give way to those of another evaluation.
    """
    folder = Path(args.output_dir)
    check_writable(folder)
    is_own = evaluates_own_folder(args, evaluated)
    if not finished_model(folder) or (is_own and not changes):
        return False
    if not args.overwrite_output_dir:
        why = f", and its recipe evaluates it with other flags ({changes})" if is_own else ""
        raise KpaError(
            f"{folder} holds a finished model{why}. Choose another --output_dir, or add --overwrite_output_dir."
        )
    if not args.do_train:
        logger.warning("These results are not those of the recipe in %s, so `kpa card` leaves them out.", folder)
    return not args.do_train


@contextmanager
def staged_output(args: RunArguments, obsolete: Collection[str], others: Iterable[str] = ()) -> Iterator[Path]:
    """A model's folder is passed around, so it gets no record. An earlier run shows by its results instead.

    A run of this kind leaves no file that matches `others`. Where there is one, what is in the way is kept.
    """
    folder = Path(args.output_dir)
    is_earlier_run = (folder / RESULTS).exists() and not any(any(folder.glob(name)) for name in others)
    overwrite = args.overwrite_output_dir or is_earlier_run
    with staged_folder(folder, obsolete=obsolete, record=False, overwrite=overwrite) as new:
        yield new
        for name in {*obsolete, *(file.name for file in new.iterdir())} if overwrite else ():
            keep_if_input(args, folder / name, new / name)


def keep_if_input(args: RunArguments, file: Path, successor: Path | None = None) -> None:
    """Copy aside a file that is about to be replaced, if the run has read it and its `successor` differs."""
    if not (file.is_file() and any(path.exists() and path.samefile(file) for path in args.inputs)):
        return
    if successor and successor.exists() and successor.read_bytes() == file.read_bytes():
        return
    kept = shutil.copy2(file, free_name(file))
    logger.warning("%s is both an input and an output, so the input is kept as %s.", file, Path(kept).name)


def save_on_every_disk(args: RunArguments) -> None:
    """Where the machines of a launch don't share the output folder, each keeps a copy to resume and load from."""
    if args.save_on_each_node or sum(gather(args.local_process_index == 0)) == 1:
        return
    folder = Path(args.output_dir)
    probe = folder / f".probe-{gather(token_hex(4))[0]}"
    if args.process_index == 0:
        probe.mkdir(parents=True)
    gather(None)
    args.save_on_each_node = not all(gather(probe.exists()))
    if args.process_index == 0:
        probe.rmdir()


def let_any_process_save(model: torch.nn.Module) -> None:
    """transformers writes weights from rank 0 alone, even with `save_on_each_node`. Let its caller decide."""
    for module in model.modules():
        if hasattr(module, "should_save_on_this_rank"):
            module.should_save_on_this_rank = bool


def changes_since(record: Path, settings: Mapping[str, Any], kinds: Iterable[type]) -> str:
    """The settings that differ from those in `record`, in words.

    A flag of those `kinds` of arguments that it lacks had its default. Any other setting is taken to be unchanged.
    """
    if not (recorded := read_record(record)):
        return ""
    now = json.loads(json.dumps(settings))
    then = now | flag_defaults(kinds) | recorded
    changed = (name for name in now if then[name] != now[name] and not is_same_place(then[name], now[name]))
    return ", ".join(f"{name} was {then[name]}, now {now[name]}" for name in changed)


def read_record(file: Path) -> dict[str, Any]:
    """What an earlier run wrote, or nothing where that is absent or damaged."""
    try:
        return {**read_json(file)}
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}


def read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def write_json(file: Path, content: Any) -> None:
    file.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
