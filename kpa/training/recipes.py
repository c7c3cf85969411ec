"""The recipe of a run: the flags that would train its model again."""

from pathlib import Path
from typing import Any

from kpa.hub.cards import RECIPE, write_card
from kpa.training.command_line import RunArguments, changed_flags
from kpa.training.output_folder import write_json

# Model selection sets these for each of its runs, after the flags are parsed.
_SET_FOR_EACH_RUN = ("seed", "do_train", "do_eval", "do_predict", "output_dir")


def describe_model(args: RunArguments, model: Any, *others: Any) -> None:
    """Write the recipe and the card beside the model that these arguments trained."""
    recipe = {"model_name_or_path": model.model_name_or_path}
    for arguments in model, *others:
        recipe |= changed_flags(arguments)
    # Where a model goes is no part of making it, and the token is a secret.
    recipe |= {name: value for name, value in args.given.items() if "hub" not in name.split("_")}
    recipe |= {name: getattr(args, name) for name in _SET_FOR_EACH_RUN}
    folder = Path(args.output_dir)
    write_json(folder / RECIPE, recipe)
    write_card(folder)
