"""The data sets that a recipe adds to the train split."""

import logging
import random
import re
from collections.abc import Sequence

from kpa.data.groups import Group
from kpa.data.mixing import check_set_name, training_groups
from kpa.errors import KpaError

logger = logging.getLogger(__name__)

HELD_OUT_SETS = ("coded_comments", "written_answers")  # their validation splits are whole subjects


def mixed_in(entries: Sequence[str], unseen: Sequence[Group] = ()) -> list[Group]:
    """Each entry is a set's name, or NAME:N for about N of its texts. No group shares a text with the `unseen`."""
    forbidden = {text for group in unseen for text in _bare_texts(group)}
    mixed = []
    for name, most in map(name_and_cap, entries):
        groups = training_groups(name)
        kept = [group for group in groups if forbidden.isdisjoint(_bare_texts(group))]
        if len(kept) < len(groups):
            logger.info("Leaving out %d groups of %s, which hold held-out texts.", len(groups) - len(kept), name)
        mixed += _some(kept, most)
    return mixed


def held_out(entries: Sequence[str]) -> list[Group]:
    """The subjects that those sets keep out of training."""
    names = {name for name, _ in map(name_and_cap, entries)}
    return [group for name in HELD_OUT_SETS if name in names for group in training_groups(name, "validation")]


def _bare_texts(group: Group) -> set[str]:
    """Without the case, spacing and punctuation in which copies of a text differ."""
    return {re.sub(r"\W", "", text.casefold()) for text in group.arguments.values()} - {""}


def name_and_cap(entry: str) -> tuple[str, int | None]:
    name, colon, most = entry.partition(":")
    check_set_name(name)
    if colon and not (most.isdecimal() and int(most)):
        raise KpaError(f"--training_sets has {entry!r}. Write NAME, or NAME:N with a whole number from 1 up.")
    return name, int(most) if colon else None


def _some(groups: list[Group], most: int | None) -> list[Group]:
    """Whole groups, since a text is hard to tell only from its neighbours."""
    if most is None:
        return groups
    taken = []
    for group in random.Random(0).sample(groups, len(groups)):
        if most > 0:
            taken.append(group)
            most -= len(group.arguments)
    return taken
