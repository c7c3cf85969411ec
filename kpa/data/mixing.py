"""The data sets that a recipe can mix into training, by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kpa.data.category_groups import banking77_groups, cebab_groups, mams_groups
from kpa.data.codebook_groups import codebook_groups
from kpa.data.comment_groups import comment_groups, story_groups
from kpa.data.frame_files import coded_comments_groups, contrast_groups, reply_groups, written_answers_groups
from kpa.data.groups import Group
from kpa.data.perspectrum_groups import perspectrum_groups
from kpa.data.roast_groups import roast_groups
from kpa.data.stray_groups import stray_groups
from kpa.data.translated_groups import translated_codebook_groups, translated_groups
from kpa.data.written_groups import written_groups
from kpa.errors import KpaError

SPLITS = ("train", "validation")
_details, _wishes = partial(contrast_groups, "written_details"), partial(contrast_groups, "written_wishes")


def _written_codebooks(split: str) -> list[Group]:
    originals = coded_comments_groups(split) + written_answers_groups(split) + _details(split) + _wishes(split)
    return codebook_groups("written_codebooks", originals)


def _translated_codebooks(split: str) -> list[Group]:
    answers = translated_codebook_groups("answers", written_answers_groups, split)
    return answers + translated_codebook_groups("wishes", _wishes, split)


_FOREIGN_SETS: dict[str, Callable[[str], list[Group]]] = {
    "foreign_replies": partial(reply_groups, "foreign_replies"),
    "translated_answers": partial(translated_groups, "answers", written_answers_groups),
    "translated_details": partial(translated_groups, "details", _details),
    "translated_wishes": partial(translated_groups, "wishes", _wishes),
    "translated_codebooks": _translated_codebooks,
}
TRAINING_SETS: dict[str, Callable[[str], list[Group]]] = {
    "coded_comments": coded_comments_groups,
    "written_answers": written_answers_groups,
    "written_details": _details,
    "written_wishes": _wishes,
    "written_replies": partial(reply_groups, "written_replies"),
    "stray_replies": stray_groups,
    "written_codebooks": _written_codebooks,
    "written_comments": comment_groups,
    "written_stories": story_groups,
    **_FOREIGN_SETS,
    "written_trees": lambda split: written_groups() if split == "train" else [],
    "roast": roast_groups,
    "mams": mams_groups,
    "cebab": cebab_groups,
    "banking77": banking77_groups,
    "perspectrum": perspectrum_groups,
}
# What a model's card says of each.
CREDITS = {
    "coded_comments": "model-labelled codes (Apache-2.0) on sentences of The Computational Democracy Project and "
    "akonya/polarized-issues-data (CC BY 4.0), ROAST and MAMS (Apache-2.0) and ArgKP's train split (CDLA-Sharing-1.0).",
    "written_answers": "model-written survey answers and codes (Apache-2.0).",
    "written_details": "model-written answers that have or lack a key point's detail (Apache-2.0).",
    "written_wishes": "model-written answers that wish opposite things (Apache-2.0).",
    "written_replies": "model-written answers that lean on their question (Apache-2.0).",
    "written_comments": "model-written reviews and survey answers, and their codes (Apache-2.0).",
    "written_stories": "model-written reviews that tell what happened, and their codes (Apache-2.0).",
    "stray_replies": "model-written answers under another survey's question (Apache-2.0).",
    "foreign_replies": "model-written surveys and codes in 15 languages (Apache-2.0).",
    "written_codebooks": "model-written labels and definitions (Apache-2.0) for frames of `coded_comments` and of the "
    "written answers, details and wishes, with their texts.",
    "translated_answers": "translations of model-written survey answers, by a model, into 15 languages (Apache-2.0).",
    "translated_details": "model-written translations of answers that have or lack a detail (Apache-2.0).",
    "translated_wishes": "model-written translations of answers that wish opposite things (Apache-2.0).",
    "translated_codebooks": "model-written labels and definitions for the translated answers and wishes (Apache-2.0).",
    "written_trees": "model-written key point trees on reviews, surveys and debates (Apache-2.0).",
    "roast": "ROAST (Apache-2.0), labelled by its annotators.",
    "mams": "MAMS (Apache-2.0), labelled by its annotators.",
    "cebab": "CEBaB (CC BY 4.0), written and labelled by its crowd workers.",
    "banking77": "BANKING77 (CC BY 4.0), labelled by PolyAI.",
    "perspectrum": "Perspectrum (CC BY-SA 4.0), labelled by its crowd workers.",
}


def check_set_name(name: str) -> None:
    if name not in TRAINING_SETS:
        raise KpaError(f"There is no training set {name!r}. Choose from {', '.join(TRAINING_SETS)}.")


def training_groups(name: str, split: str = "train") -> list[Group]:
    """The groups of one of `TRAINING_SETS`, the same in every run. Its card says what `validation` holds out."""
    check_set_name(name)
    if split not in SPLITS:
        raise KpaError(f"{name} has no split {split!r}. Choose from {', '.join(SPLITS)}.")
    return [replace(group, beyond_teacher=name in _FOREIGN_SETS) for group in TRAINING_SETS[name](split)]
