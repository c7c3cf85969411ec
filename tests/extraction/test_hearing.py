from types import SimpleNamespace

import numpy as np
import pytest

from kpa.extraction.coverage import GRANULARITIES, choose
from kpa.extraction.hearing import ASKED, chances_of_counting


def heard(scores, answer):
    """The chances, and the sentences that the judge was asked about. Each sentence's text is its place."""
    corpus, asked = SimpleNamespace(texts=list(range(len(scores))), questions=[""] * len(scores)), []

    def judge(cases):
        asked.extend(case.sentence for case in cases)
        return np.array([answer(case.sentence) for case in cases])

    return chances_of_counting("A wording", 0, np.array(scores), corpus, judge), asked


@pytest.mark.parametrize("seed", range(20))
def test_a_few_matches_are_asked_about_and_a_closer_one_has_no_less_of_a_chance(seed):
    random = np.random.default_rng(seed)
    scores = np.array([1, *random.uniform(-1, 1, random.integers(200))])
    chances, asked = heard(scores, lambda _: random.random())
    assert len(set(asked)) == len(asked) <= ASKED
    assert all(scores[at] >= 0 and at != 0 for at in asked)
    assert (np.diff([chances[at] for at in np.argsort(-scores) if at not in asked]) <= 1e-9).all()
    assert not chances[scores < 0].any()


def test_a_wording_that_the_judge_refuses_keeps_only_its_own_sentence():
    assert heard([1.0, 0.8, 0.5, -1], lambda _: 0.2)[0].tolist() == [1, 0, 0, 0]
    assert heard([1.0, 0.8, 0.5, -1], lambda _: 0.9)[0].tolist() == [1, 0.9, 0.9, 0]


def test_an_answer_stays_with_its_sentence():
    assert heard([1.0, 0.8, 0.5], lambda at: at - 1)[0].tolist() == [1, 0, 1]


def test_a_refused_leader_leaves_its_ground_to_the_next_and_no_other_is_heard():
    scores, asked = np.array([[0.9] * 4, [0.5] * 4, [0.2] * 4]), []

    def chosen(hear):
        return list(choose(scores, np.ones(3), np.zeros((0, 4)), np.ones(4, int), GRANULARITIES["normal"], 2, hear))

    def hear(place):
        asked.append(place)
        return np.array([1, 0, 0, 0]) if place == 0 else 1

    assert chosen(lambda _: 1) == [0]
    assert chosen(hear) == [1]
    assert asked == [0, 1]
