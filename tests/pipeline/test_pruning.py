from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import MOST_ROOTS, idle_themes, with_few_roots
from kpa.pipeline.relating import Supports

FIRST = MOST_ROOTS  # the id of the first root too many


def counted(*nodes, share=0.1, focus=1.2):
    """Each node is its kind, its parent and its own rows, of one sentence each."""
    points = [
        KeyPoint(id, f"text {id}", parent_id=parent, kind=kind, source_row=0)
        for id, (kind, parent, _) in enumerate(nodes)
    ]
    matched = [set(rows) for *_, rows in nodes]
    return points, Evidence(matched, matched, [share] * len(nodes), [focus] * len(nodes))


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


def placed(*small, scores):
    """The parents of those `small` ones that stay, and of any that moved, beside a theme and a full set of roots."""
    large = [(THEME, None, range(51)), *[(POINT, None, range(100, 150))] * (MOST_ROOTS - 1)]
    points, evidence = counted(*large, *small)
    matrix = np.zeros((len(points),) * 2)
    for pair, score in scores.items():
        matrix[pair] = score
    staying = with_few_roots(Supports(points, matrix, 0.5), evidence.matched, 1000)
    return {point.id: point.parent_id for point in staying if point.id >= FIRST or point.parent_id is not None}


def test_a_root_too_many_joins_a_likely_theme_or_goes_unless_one_in_fifty_raises_it():
    notable, kin, stray = ((POINT, None, rows) for rows in (range(200, 220), range(300, 310), range(400, 410)))
    scores = {(FIRST, 0): 0.01, (FIRST + 1, 0): 0.2, (FIRST + 2, 1): 0.4}
    assert placed(notable, kin, stray, (POINT, FIRST + 2, [55]), scores=scores) == {FIRST: None, FIRST + 1: 0}


def test_two_small_themes_stay_together_under_the_larger_where_each_alone_would_go():
    small = (THEME, None, range(200, 212)), (THEME, None, range(300, 311))
    assert placed(*small, scores={}) == {}
    assert placed(*small, scores={(FIRST, FIRST + 1): 0.3, (FIRST + 1, FIRST): 0.2}) == {FIRST: None, FIRST + 1: FIRST}


def test_no_more_roots_move_than_make_room():
    stray = POINT, None, range(300, 310)
    assert placed(scores={(1, 0): 0.4}) == {}
    assert placed(stray, scores={(1, 0): 0.4, (FIRST, 0): 0.1}) == {FIRST: 0}
    assert placed(stray, scores={(1, 0): 0.4}) == {1: 0, FIRST: None}


def test_a_large_root_does_not_move_on_a_guess_that_would_move_a_small_one():
    assert placed((POINT, None, range(300, 310)), scores={(1, 0): 0.1}) == {}


def test_supports_follow_key_points_that_were_numbered_anew():
    first, _, third = points = counted(*[(POINT, None, [])] * 3)[0]
    supports = Supports(points, np.arange(9).reshape(3, 3), 0.5)
    assert supports.among([replace(third, id=0), replace(first, id=1)]).scores.tolist() == [[8, 6], [2, 0]]
