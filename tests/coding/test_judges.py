from types import SimpleNamespace

import numpy as np

from kpa.coding.encoder import CosineScale
from kpa.coding.judges import Case, Seconded

EMBEDDINGS = {"point": [1.0, 0.0], "near": [1.0, 0.0], "far": [0.0, 1.0]}


def test_the_matcher_settles_what_the_judge_doubts_but_not_what_it_is_sure_of():
    encoder = SimpleNamespace(embed=lambda texts: np.array([EMBEDDINGS[text] for text in texts]))
    cases = [Case(sentence, "point", "") for sentence in ("near", "far", "near", "far")]
    judge = Seconded(lambda _: np.array([0.4, 0.6, 0.01, 0.99]), encoder, CosineScale(40, -20, 0.5, 0.5))
    assert (judge(cases) > 0.5).tolist() == [True, False, False, True]
    assert judge([]).size == 0
