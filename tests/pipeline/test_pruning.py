from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import idle_themes, without_twins
from tests.pipeline.trees import counted


def test_the_evidence_says_how_close_together_sentences_lie():
    embeddings = np.array([[1, 0], [1, 0], [-1, 0], [-1, 0]], np.float32)
    corpus = SimpleNamespace(embeddings=embeddings, texts="abcd", rows=[{0}, {1, 2}, {3}, {4}])
    scores = np.array([[0.9, 0.7, 0.1, 0], [0.6, 0, 0.6, 0], [0, 0, 0, 0.5], [0, 0, 0, 0]])
    evidence = Evidence.of(corpus, scores, 0.5)
    assert evidence.matched == [{0, 1, 2}, {0, 3}, {4}, set()]
    assert evidence.sentences == [{0, 1}, {0, 2}, {3}, set()]
    assert evidence.shares.tolist() == [0.5, 0.5, 0.25, 0]
    assert evidence.focus[:3] == pytest.approx([0.8 + 1, 0.6 - 1, 0.5])


def test_a_theme_is_idle_if_its_only_child_says_it_all_or_it_is_the_subject_of_the_whole_file():
    theme = THEME, None, range(10)
    assert idle_themes(*counted(theme, (POINT, 0, range(9)))) == {0}
    assert not idle_themes(*counted(theme, (POINT, 0, range(5))))
    assert not idle_themes(*counted(theme, (POINT, 0, range(9)), (POINT, 0, [9])))
    assert idle_themes(*counted(theme, share=0.6)) == {0}
    assert not idle_themes(*counted(theme, share=0.35))  # as food is among a restaurant's reviews


def test_a_theme_is_idle_if_a_point_beside_it_says_it_all():
    assert idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(1, 20)))) == {0}
    assert not idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(5, 20))))


def test_a_theme_stays_where_its_comments_make_a_popular_point_in_other_sentences():
    points, evidence = counted((THEME, None, range(10)), (POINT, None, range(20)))
    assert not idle_themes(points, replace(evidence, sentences=[set(range(10)), set(range(10, 30))]))


def test_a_vague_theme_stays_only_as_the_heading_of_points_that_explain_it():
    theme = THEME, None, range(20)
    assert idle_themes(*counted(theme, (POINT, 0, range(4)), focus=0.8)) == {0}
    assert not idle_themes(*counted(theme, (POINT, 0, range(6)), focus=0.8))


def twinned(*nodes):
    return {point.id: point.parent_id for point in without_twins(*counted(*nodes))}


def test_the_first_of_two_themes_with_the_same_sentences_takes_the_points_of_both():
    first, point = (THEME, None, range(10)), (POINT, 1, range(5))
    assert twinned(first, (THEME, None, range(2, 12)), point) == {0: None, 2: 0}
    assert twinned(first, (THEME, None, range(5, 15)), point) == {0: None, 1: None, 2: 1}
    assert twinned(first, (POINT, None, range(10))) == {0: None, 1: None}


def test_a_theme_under_its_twin_takes_its_place():
    nodes = (THEME, 2, range(10)), (THEME, 3, range(10)), (THEME, 1, range(20, 25)), (THEME, None, range(30, 60))
    assert twinned(*nodes) == {0: 3, 2: 0, 3: None}


def test_twins_leave_a_forest_with_every_point():
    generator = np.random.default_rng(0)
    for _ in range(200):
        order = generator.permutation(8).tolist()
        above = {id: generator.choice([None, *order[:at]]) for at, id in enumerate(order)}
        rows = [range(start, start + 10) for start in generator.integers(0, 12, 8)]
        left = twinned(*((THEME if id < 6 else POINT, above[id], rows[id]) for id in range(8)))
        assert {0, 6, 7} <= left.keys()
        reached = {None}
        for _ in left:
            reached |= {id for id, parent in left.items() if parent in reached}
        assert reached >= left.keys()


def test_praise_never_says_all_of_a_theme():
    [theme, praise], evidence = counted((THEME, None, range(10)), (POINT, 0, range(9)))
    assert not idle_themes([theme, replace(praise, side="positive")], evidence)
