"""The files by which a finished run is known."""

from pathlib import Path

RESULTS = "all_results.json"
NOT_THE_RECIPES = "not_the_recipes_evaluation"  # a key among the results: the card then leaves them out
HIERARCHIES, PREDICTIONS = "hierarchies.jsonl", "predictions_{}.json"  # of a scorer, and of a matcher for each split
SPLITS = ("train", "dev", "internal_test", "test")
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "adapter_model.safetensors")


def finished_model(folder: Path) -> Path | None:
    """The weights of the finished model in `folder`, if it holds one."""
    return next((folder / name for name in WEIGHTS if (folder / name).exists()), None)
