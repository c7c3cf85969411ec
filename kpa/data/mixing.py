"""The data sets that a recipe can mix into training, by name."""

from collections.abc import Callable

from kpa.data.category_groups import banking77_groups, cebab_groups, mams_groups
from kpa.data.frame_files import coded_comments_groups, written_answers_groups
from kpa.data.groups import Group
from kpa.data.perspectrum_groups import perspectrum_groups
from kpa.data.roast_groups import roast_groups
from kpa.data.written_groups import written_groups
from kpa.errors import KpaError

SPLITS = ("train", "validation")
TRAINING_SETS: dict[str, Callable[[str], list[Group]]] = {
    "coded_comments": coded_comments_groups,
    "written_answers": written_answers_groups,
    "written_trees": lambda split: written_groups() if split == "train" else [],
    "roast": roast_groups,
    "mams": mams_groups,
    "cebab": cebab_groups,
    "banking77": banking77_groups,
    "perspectrum": perspectrum_groups,
}


def training_groups(name: str, split: str = "train") -> list[Group]:
    """The groups of one of `TRAINING_SETS`, the same in every run. Its card says what `validation` holds out."""
    if name not in TRAINING_SETS:
        raise KpaError(f"There is no training set {name!r}. Choose from {', '.join(TRAINING_SETS)}.")
    if split not in SPLITS:
        raise KpaError(f"{name} has no split {split!r}. Choose from {', '.join(SPLITS)}.")
    return TRAINING_SETS[name](split)
