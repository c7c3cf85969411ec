"""How a matcher does on the subjects that its training sets hold out."""

from collections.abc import Sequence

import numpy as np

from kpa.data.groups import Group
from kpa.evaluation.mean_average_precision import average_precision
from kpa.matching.matcher import Matcher
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.pairs import scores_of, training_pairs

# The same hard pairs for every model, asked without their question.
_MINING = LossArguments(miner="sentence-transformers/all-MiniLM-L6-v2", mined_pairs=2, topic_dropout=1)


def held_out_figures(matcher: Matcher, groups: Sequence[Group]) -> dict[str, float]:
    pairs = training_pairs(groups, _MINING, seed=0)
    labels = np.array([pair.label == 1 for pair in pairs])
    return {"held_out_pairs": len(pairs), "held_out_pair_ap": average_precision(labels, scores_of(matcher, pairs))}
