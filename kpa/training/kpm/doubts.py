"""Warnings that a run's figures may mean less than they seem to."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kpa.data.groups import Group
from kpa.hub.cards import RECIPE
from kpa.matching.names import SHIPPED
from kpa.runtime.paths import is_same_place
from kpa.training.kpm.arguments import DataArguments
from kpa.training.kpm.splits import has_both_labels
from kpa.training.output_folder import ADAPTER_FOLDER, read_record

logger = logging.getLogger(__name__)

_CURE = "come out too high. For fair ones, use a model that has not seen them."


def warn_of_seen_topics(models: Sequence[str | None], data: DataArguments, *, uses_dev: bool) -> None:
    for name in sorted(set(filter(None, models))):
        if name in SHIPPED:
            if data.folds or data.internal_test:
                seen = f"The shipped {name!r} learned from ArgKP's train split"
                logger.warning("%s, so figures on topics held out of that split %s", seen, _CURE)
        elif (recipe := _recipe_of(Path(name))) and _has_same_data(recipe, data):
            folds = recipe.get("folds", 0), recipe.get("fold", 0)
            is_other = uses_dev and folds != (data.folds, data.fold) and bool(folds[0] or data.folds)
            if is_other or (data.internal_test and not recipe.get("internal_test")):
                seen = f"{name} was trained with other --folds, --fold or --internal_test"
                logger.warning("%s, so figures on any topics that it learned from %s", seen, _CURE)


def _recipe_of(model: Path) -> dict[str, Any]:
    return read_record((model.parent if model.name == ADAPTER_FOLDER else model) / RECIPE)


def _has_same_data(recipe: Mapping[str, Any], data: DataArguments) -> bool:
    return recipe.get("data_dir") == data.data_dir or is_same_place(recipe.get("data_dir"), data.data_dir)


def warn_of_shared_arguments(splits: Mapping[str, Sequence[Group]]) -> None:
    """The same words under another topic are another argument."""
    said = {
        name: {(group.topic, group.stance, text) for group in groups for text in group.arguments.values()}
        for name, groups in splits.items()
    }
    for name, own in said.items():
        if name != "train" and (shared := len(own & said["train"])):
            logger.warning(
                "%d of the %d arguments of %s are in train too, which flatters its figures. Take them out of one.",
                *(shared, len(own), name),
            )


def warn_of_split(name: str, groups: Sequence[Group]) -> None:
    unlabelled = sum(not group.has_labels for group in groups)
    if 0 < unlabelled < len(groups):
        logger.warning("%d groups of %s have no labels, so they are predicted and not measured.", unlabelled, name)
    if unlabelled < len(groups) and not has_both_labels(groups):
        logger.warning("The labels of %s lack matches (1) or non-matches (0), so its figures mean nothing.", name)
    ids = [id for group in groups for id in group.arguments]
    if lost := len(ids) - len(set(ids)):
        logger.warning("%d arguments of %s share an id, and its predictions lack them. Make ids unique.", lost, name)
