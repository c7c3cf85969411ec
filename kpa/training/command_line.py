"""What the training scripts share at their start: flags, recipes and a check of the hardware."""

import json
import logging
import sys
from argparse import Action, ArgumentTypeError
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import torch
from transformers import HfArgumentParser, TrainingArguments
from transformers.hf_argparser import string_to_bool

from kpa.errors import KpaError
from kpa.runtime.folders import shipped_folder
from kpa.runtime.hardware import has_native_bf16, launched_on_cpu, leave_gpu_alone
from kpa.runtime.processes import is_main_process

logger = logging.getLogger(__name__)

_TYPES = {int: "a whole number", float: "a number", string_to_bool: "true or false"}


def flag(default: Any, help: str, **options: Any) -> Any:
    """A dataclass field that is also a flag."""
    metadata = {"help": help, **options}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def flag_defaults(kinds: Iterable[type]) -> dict[str, Any]:
    return vars(HfArgumentParser(list(kinds)).parse_args([]))


def changed_flags(arguments: Any) -> dict[str, Any]:
    """The flags of one dataclass that are not at their defaults."""
    defaults = flag_defaults([type(arguments)])
    given = {item.name: getattr(arguments, item.name) for item in fields(arguments) if item.init}
    return {name: value for name, value in given.items() if value != defaults[name]}


def warn_of_idle_flags(arguments: Any, needs: Iterable[tuple[str, str, object]]) -> None:
    """`needs` has a flag, the flag without which it does nothing, and whether that need is met."""
    given = changed_flags(arguments)
    for name, other, is_met in needs:
        if name in given and not is_met:
            logger.warning("--%s has no effect without --%s.", name, other)


@dataclass
class RunArguments(TrainingArguments):
    """Every `TrainingArguments` flag. `--bf16` holds only where it is native, so recipes suit any machine."""

    overwrite_output_dir: bool = flag(False, "Replace a finished model in --output_dir.")

    def __post_init__(self) -> None:
        if not self.output_dir:
            raise KpaError("Name a folder for the results with --output_dir.")
        self.given = changed_flags(self)  # before they are adjusted to this machine
        self.inputs: list[Path] = []  # the user's files that the run reads, and so must not lose
        # Told to push, `Trainer` would upload checkpoints and a card of its own.
        self.push_to_hub: bool
        self.pushes, self.push_to_hub = self.push_to_hub, False
        self.use_cpu: bool = self.use_cpu or launched_on_cpu() or not torch.accelerator.is_available()
        if self.use_cpu:
            leave_gpu_alone()  # for the teacher, the miner and the precision of scoring too
        self.bf16: bool
        if self.bf16 and not has_native_bf16("cpu" if self.use_cpu else torch.accelerator.current_accelerator().type):
            logger.warning("This machine has no native bf16, and emulating it is slow: training in fp32.")
            self.bf16 = False
        super().__post_init__()
        # A pooling may leave the last layer unused. With checkpointing, `Trainer` would not look out for that.
        self.ddp_find_unused_parameters: bool | None
        is_reentrant = (self.activation_checkpointing_kwargs or {}).get("use_reentrant")
        if self.ddp_find_unused_parameters is None and not is_reentrant:
            self.ddp_find_unused_parameters = True

    @property
    def n_gpu(self) -> int:
        """One for each process. Alone, `Trainer` would use all that it sees, and multiply the batch by them."""
        return min(super().n_gpu, 1)


def parse_arguments(
    kinds: Sequence[type], argv: Sequence[str] | None = None, *, default_recipe: str | None = None
) -> tuple[Any, ...]:
    """One instance of each dataclass, from flags, or from a JSON recipe and flags that override it.

    With no arguments at all, the recipe is that of the shipped model `default_recipe`.
    """
    handler = logging.StreamHandler()
    logging.getLogger("kpa").handlers = [handler]
    logging.getLogger("kpa").setLevel(logging.INFO if is_main_process() else logging.ERROR)
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = HfArgumentParser(list(kinds), allow_abbrev=False)
    if not argv and default_recipe:
        argv = [_announced_recipe(shipped_folder("model_cards") / default_recipe / "recipe.json", parser)]
    recipe = Path(argv.pop(0)) if argv and argv[0].endswith(".json") else None
    if recipe:
        parser.set_defaults(**_read_recipe(recipe, parser))
    try:
        parsed = tuple(parser.parse_args_into_dataclasses(argv, look_for_args_file=False))
    except (ValueError, TypeError) as error:
        raise KpaError(str(error)) from error
    if recipe:
        parsed[kinds.index(RunArguments)].inputs.append(recipe)
    return parsed


def _announced_recipe(file: Path, parser: HfArgumentParser) -> str:
    recipe = _read_recipe(file, parser)
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    logger.info(
        "With no arguments, this trains %s by the default recipe, scores it and writes it to %s.\n"
        "On a processor that can take an hour. If it is stopped, the same command resumes it.\n"
        "To choose, name a recipe, then any flags that override it (--help lists them):\n"
        "    %s --output_dir runs/mine",
        recipe["model_name_or_path"],
        recipe["output_dir"],
        shown,
    )
    return str(file)


def _read_recipe(file: Path, parser: HfArgumentParser) -> dict[str, Any]:
    try:
        recipe = dict(json.loads(file.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError) as error:
        raise KpaError(f"Could not read the recipe {file} ({error}). It is a JSON object of flags.") from error
    flags = {action.dest: action for action in parser._actions if action.type}
    if unknown := recipe.keys() - flags.keys():
        raise KpaError(f"{file} has unknown keys: {', '.join(sorted(unknown))}. --help lists the flags.")
    for name, value in recipe.items():
        try:
            recipe[name] = _as_flag(flags[name], value)
        except (ValueError, ArgumentTypeError):
            wanted = " or ".join(map(str, flags[name].choices or [_TYPES.get(flags[name].type, "text")]))
            raise KpaError(f"In {file}, {name} is {json.dumps(value)}. It must be {wanted}.") from None
    return recipe


def _as_flag(action: Action, value: Any) -> Any:
    """A recipe's value as the command line would read it. One item may stand for a list, and none for the default."""
    # `TrainingArguments` takes lists, objects and None that its flags can't express.
    is_trainers = action.dest in {item.name for item in fields(TrainingArguments)}
    if is_trainers and (value is None or not (action.choices or action.type in _TYPES)):
        return value
    if value is None:
        return action.default
    if action.nargs == "+":
        return [_as_word(action, item) for item in (value if isinstance(value, list) else [value])] or action.default
    return _as_word(action, value)


def _as_word(action: Any, value: Any) -> Any:
    parsed = action.type(value if isinstance(value, str) else json.dumps(value).removesuffix(".0"))
    if isinstance(value, list | dict) or (action.choices and parsed not in action.choices):
        raise ValueError(value)
    return parsed
