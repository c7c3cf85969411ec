"""Groups from the data sets that label each whole text with categories. Their cards give the rules."""

import random
from collections.abc import Iterator, Mapping
from typing import Any

from kpa.data.aspects import NO_OPINION, POLARITIES, Mention, aspect_groups
from kpa.data.groups import Group
from kpa.data.loading import load_dataset

LEAST_AGREEMENT = 0.8


def mams_groups(split: str) -> list[Group]:
    texts = {
        row["text"]: [_mams_mention(**aspect) for aspect in row["aspects"]]
        for row in load_dataset("mams")[split].to_list()
    }
    return aspect_groups("mams", "restaurants", texts)


def cebab_groups(split: str) -> list[Group]:
    """A review's edits follow it, so they share its group."""
    rows = sorted(load_dataset("cebab")[split].to_list(), key=lambda row: row["id"])
    texts = {row["text"]: list(_cebab_mentions(row)) for row in rows}
    return aspect_groups("cebab", "restaurants", texts)


def banking77_groups(split: str) -> list[Group]:
    rows = load_dataset("banking77")["train" if split == "train" else "test"].to_list()
    random.Random(0).shuffle(rows)  # the files are sorted by category
    return aspect_groups("banking77", "banking", {row["text"]: [Mention(row["category"])] for row in rows})


def _mams_mention(category: str, polarity: str) -> Mention:
    """Neutral mostly marks a word in passing, like the drinks in "the waiter forgot our drinks"."""
    return Mention(category, polarity) if polarity in POLARITIES else Mention(category, NO_OPINION, certain=False)


def _cebab_mentions(review: Mapping[str, Any]) -> Iterator[Mention]:
    for aspect in review["aspects"]:
        category, verdict = aspect["category"], aspect["verdict"]
        # An edit only inherits its other aspects' verdicts, though editors often changed those too.
        inherited = review["edited"] not in (None, category)
        if aspect["agreement"] < LEAST_AGREEMENT or (inherited and verdict in POLARITIES):
            yield Mention(category, certain=False)
        elif verdict in POLARITIES:
            yield Mention(category, verdict)
