from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import idle_themes, twins
from kpa.pipeline.relating import BARRED, Supports
from tests.pipeline.trees import counted, square


def test_the_evidence_says_how_close_together_sentences_lie():
    embeddings = np.array([[1, 0], [1, 0], [-1, 0], [-1, 0]], np.float32)
    corpus = SimpleNamespace(embeddings=embeddings, texts="abcd", rows=[{0}, {1, 2}, {3}, {4}])
    scores = np.array([[0.9, 0.7, 0.1, 0], [0.6, 0, 0.6, 0], [0, 0, 0, 0.5], [0, 0, 0, 0]])
    evidence = Evidence.of(corpus, scores, 0.5)
    assert evidence.matched == [{0, 1, 2}, {0, 3}, {4}, set()]
    assert evidence.sentences == [{0, 1}, {0, 2}, {3}, set()]
    assert evidence.shares.tolist() == [0.5, 0.5, 0.25, 0]
    assert evidence.inclusion.tolist() == [[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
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


def twinned(*nodes, score=0, back=None, is_learned=True, **last):
    """`score` is the first one's for the second, and `back` the second's for it. `last` changes the last one."""
    points, evidence = counted(*nodes)
    points[-1] = replace(points[-1], **last)
    scores = square(len(points), {(0, 1): score, (1, 0): score if back is None else back})
    return twins(Supports(points, scores, 0.5, is_learned), evidence)


def test_two_themes_are_twins_by_their_sentences_and_need_fewer_if_they_support_each_other():
    first, half = (THEME, None, range(10)), (THEME, None, range(5, 15))
    assert twinned(first, (THEME, None, range(2, 12)), score=BARRED) == {1: 0}
    assert twinned(first, half) == {}
    assert twinned(first, half, score=0.3) == {1: 0}
    assert twinned(first, half, score=0.9, back=0.1) == {}


def test_two_points_are_twins_only_if_they_agree():
    same = [(POINT, None, range(10))] * 2
    assert twinned(*same, score=0.3) == {1: 0}
    assert twinned(*same, score=0.1) == {}
    assert twinned(*same, score=0.3, side="negative") == {}
    assert twinned(*same, score=0.3, kind=THEME) == {}


def test_a_supplied_key_point_has_no_twin():
    assert twinned(*[(THEME, None, range(10))] * 2, source_row=None) == {}


def test_shared_sentences_do_not_count_again_as_an_inclusion_scorers_agreement():
    assert twinned(*[(POINT, None, range(10))] * 2, score=1, is_learned=False) == {}
    assert twinned((THEME, None, range(10)), (THEME, None, range(5, 15)), score=0.5, is_learned=False) == {}


def test_the_twin_of_a_twin_is_no_twin():
    assert twinned(*((THEME, None, range(start, start + 10)) for start in (0, 2, 4))) == {1: 0}


def test_praise_never_says_all_of_a_theme():
    [theme, praise], evidence = counted((THEME, None, range(10)), (POINT, 0, range(9)))
    assert not idle_themes([theme, replace(praise, side="positive")], evidence)
