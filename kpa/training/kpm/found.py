"""Key points that are found in the training texts, as a summary would find them. Only a teacher can label them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT, editor_folder, load_editor
from kpa.training.real_texts import wordings_in

MOST_TEXTS = 2000  # in a group
TEXTS_FOR_EACH = {CLEAN: 4, SUBJECT: 10}


def found_groups(groups: Sequence[Group]) -> list[Group]:
    """The texts of each topic, of both stances, against those of their own clauses and phrases that read best."""
    editor, found = load_editor(editor_folder(english=True), "auto", shared=True), []
    for first, texts in _by_topic(groups):
        wordings = wordings_in(texts)
        if not wordings:
            continue
        chances = softmax(editor.run(wordings), axis=1)
        best = [
            wordings[place]
            for kind, share in TEXTS_FOR_EACH.items()
            for place in np.argsort(-chances[:, CLASSES.index(kind)], kind="stable")[: max(1, len(texts) // share)]
        ]
        arguments, key_points = ({text: text for text in own} for own in (texts, best))
        labels = np.full((len(arguments), len(key_points)), UNDECIDED, np.int8)
        found.append(Group(first.topic, None, arguments, key_points, labels, first.needs_topic))
    return found


def _by_topic(groups: Sequence[Group]) -> list[tuple[Group, list[str]]]:
    """A topic's first group, with each part of its texts. A group with no topic stays by itself."""
    members = defaultdict(list)
    for group in groups:
        members[group.topic or group].append(group)
    parts = []
    for own in members.values():
        texts = list(dict.fromkeys(text for group in own for text in group.arguments.values()))
        count = -(-len(texts) // MOST_TEXTS)
        parts += [(own[0], texts[turn::count]) for turn in range(count)]
    return parts
