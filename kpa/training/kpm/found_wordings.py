"""Key points in people's own words, as a summary finds them. Only a teacher can say what matches them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT, load_editor
from kpa.runtime.engines import Engine
from kpa.training.real_texts import sentences_of, wordings_in


def found_groups(groups: Sequence[Group], share: float) -> list[Group]:
    """For each topic, its texts of either stance, against that `share` as many wordings from among them."""
    topics: dict[tuple[str | None, bool], set[str]] = defaultdict(set)
    for group in groups:
        topics[group.topic, group.needs_topic].update(group.arguments.values())
    editor, found = load_editor("auto", english=True, shared=True), []
    for (topic, needs_topic), texts in tqdm(topics.items(), "Finding wordings", unit=" topics"):
        if wordings := _best_wordings(sorted(texts), round(share * len(texts)), editor):
            labels = np.full((len(texts), len(wordings)), UNDECIDED, np.int8)
            found.append(Group(topic, None, _by_id(sorted(texts)), _by_id(wordings), labels, needs_topic))
    return found


def _best_wordings(texts: Sequence[str], count: int, editor: Engine) -> list[str]:
    if not (count and (wordings := wordings_in(sentences_of(texts)))):
        return []
    fit = softmax(editor.run(wordings), axis=1)[:, [CLASSES.index(CLEAN), CLASSES.index(SUBJECT)]].sum(axis=1)
    return [wordings[at] for at in np.argsort(-fit, kind="stable")[:count]]


def _by_id(texts: Sequence[str]) -> dict[str, str]:
    return {str(number): text for number, text in enumerate(texts)}
