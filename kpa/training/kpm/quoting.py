"""Key points in people's own words, such as a summary without a frame gives to its judge. They have no labels."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.extraction.headings import theme_candidates
from kpa.extraction.wording import Readers, point_candidates
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models
from kpa.text.casing import Casing

MOST_TEXTS = 2000  # in a group, since the miner ranks all its pairs
TEXTS_PER_KEY_POINT = 4


def quoted_groups(groups: Sequence[Group]) -> list[Group]:
    """The English texts of each subject, against the best wordings that the shipped editor finds in them."""
    subjects: dict[Hashable, list[Group]] = defaultdict(list)
    for group in groups:
        if not group.beyond_teacher:
            subjects[group.topic or group.name or group, group.stance].append(group)
    readers, quoted = Models(Settings(), None, progress=False, shared=True).readers(), []
    for own in tqdm(subjects.values(), "Quoting key points", unit=" subjects"):
        texts = list(dict.fromkeys(text for group in own for text in group.arguments.values()))
        quoted += [_quoted(own[0], texts[at : at + MOST_TEXTS], readers) for at in range(0, len(texts), MOST_TEXTS)]
    return [group for group in quoted if group.key_points]


def _quoted(group: Group, texts: Sequence[str], readers: Readers) -> Group:
    casing = Casing(texts)
    candidates = point_candidates(texts, casing, readers) + theme_candidates(texts, (), casing, readers)
    wordings = dict.fromkeys(casing.tidy(one.text) for one in sorted(candidates, key=lambda one: -one.quality))
    best = list(wordings)[: len(texts) // TEXTS_PER_KEY_POINT]
    return replace(
        group,
        arguments={str(row): text for row, text in enumerate(texts)},
        key_points={str(column): wording for column, wording in enumerate(best)},
        labels=np.full((len(texts), len(best)), UNDECIDED, np.int8),
    )
