from types import SimpleNamespace

import numpy as np

from kpa.coding.encoder import CosineScale
from kpa.coding.heads import Head
from kpa.coding.judges import Case, Seconded

EMBEDDINGS = {"point": [1.0, 0.0], "near": [1.0, 0.0], "far": [0.0, 1.0]}
SCALE = CosineScale(40, -20, 0.5, 0.5)


def encoder(topic=None):
    return SimpleNamespace(embed=lambda texts: np.array([EMBEDDINGS[text] for text in texts]), topic=topic)


def test_the_matcher_settles_what_the_judge_doubts_but_not_what_it_is_sure_of():
    cases = [Case(sentence, Head("point"), "") for sentence in ("near", "far", "near", "far")]
    judge = Seconded(lambda _: np.array([0.4, 0.6, 0.01, 0.99]), encoder(), SCALE)
    assert (judge(cases) > 0.5).tolist() == [True, False, False, True]
    assert judge([]).size == 0


def test_a_seconded_judge_reads_the_topic_where_there_is_no_question():
    read = []

    def judge(cases):
        read.extend(case.question for case in cases)
        return np.full(len(cases), 0.5)

    for topic in ("Uniforms", None):
        Seconded(judge, encoder(topic), SCALE)([Case("near", Head("point"), ""), Case("near", Head("point"), "Why?")])
    assert read == ["Uniforms", "Why?", "", "Why?"]
