"""The recipe of a run: the flags that would train its model again. It is saved together with that model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kpa.hub.cards import CARD, RECIPE, write_card
from kpa.training.command_line import RunArguments, changed_flags
from kpa.training.output_folder import ADAPTER_FOLDER, staged_output, write_json

# Model selection sets these for each of its runs, after the flags are parsed.
_SET_FOR_EACH_RUN = ("seed", "do_train", "do_eval", "do_predict", "output_dir")
_FOR_ONE_LAUNCH = ("overwrite_output_dir", "resume_from_checkpoint")
_ADAPTER = ("adapter_config.json", "adapter_model.safetensors")
# An earlier model's adapter would be loaded in place of a new model that has none.
_EARLIER_ADAPTERS = (
    *_ADAPTER,
    *(f"{ADAPTER_FOLDER}/{name}" for name in (*_ADAPTER, "config.json", "scorer_config.json")),
)


def recipe_of(args: RunArguments, model: Any, *others: Any) -> dict[str, Any]:
    recipe = {"model_name_or_path": model.model_name_or_path}
    for arguments in model, *others:
        recipe |= changed_flags(arguments)
    # Where a model goes is no part of making it, and the token is a secret.
    given = (name for name in args.given if "hub" not in name.split("_") and name not in _FOR_ONE_LAUNCH)
    recipe |= {name: args.given[name] for name in given}
    return recipe | {name: getattr(args, name) for name in _SET_FOR_EACH_RUN}


@contextmanager
def staged_model(args: RunArguments, recipe: dict[str, Any], obsolete: Iterable[str]) -> Iterator[Path]:
    """A folder for a new model and its results. They never lie beside an earlier model's recipe or card."""
    with staged_output(args, (*obsolete, *_EARLIER_ADAPTERS), (CARD, RECIPE, "config.json")) as folder:
        yield folder
        write_json(folder / RECIPE, recipe)
        # A card names its folder, so it can only be made there.
        (folder / CARD).write_text("To write this card, run `kpa card` on its folder.\n", encoding="utf-8")
    write_card(Path(args.output_dir))
