from types import SimpleNamespace

import numpy as np

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.pruning import MOST_ROOTS, idle_themes, kinship, with_few_roots


def counted(*nodes):
    """Each node is its kind, its parent and its own rows."""
    points = [KeyPoint(id, f"text {id}", parent_id=parent, kind=kind) for id, (kind, parent, _) in enumerate(nodes)]
    return points, [set(rows) for *_, rows in nodes]


def test_a_theme_is_idle_if_its_only_child_says_it_all_or_it_is_the_subject_of_the_whole_file():
    theme = THEME, None, range(10)
    assert idle_themes(*counted(theme, (POINT, 0, range(9))), [0.1, 0.1]) == {0}
    assert not idle_themes(*counted(theme, (POINT, 0, range(5))), [0.1, 0.6])
    assert not idle_themes(*counted(theme, (POINT, 0, range(9)), (POINT, 0, [9])), [0.1, 0.1, 0.1])
    assert idle_themes(*counted(theme), [0.6]) == {0}


def test_a_theme_is_idle_if_a_point_beside_it_says_it_all():
    assert idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(1, 20))), [0.1, 0.1]) == {0}
    assert not idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(5, 20))), [0.1, 0.1])


def test_key_points_are_akin_as_far_as_their_sentences_are():
    corpus = SimpleNamespace(embeddings=np.array([[1, 0], [0.8, 0.6], [0, 1]], np.float32))
    akin = kinship(corpus, np.vstack([np.eye(3), np.zeros(3)]).astype(bool))
    assert akin[0, 1] > 0 == akin[0, 3] > akin[0, 2]


def surplus_after(small, akin_pairs, size=50):
    """The ids and parents of the `small` ones that stay, beside a full set of roots of which the first is a theme."""
    large = [(THEME, None, range(size + 1)), *[(POINT, None, range(100, 100 + size))] * (MOST_ROOTS - 1)]
    akin = np.zeros((MOST_ROOTS + len(small),) * 2)
    for pair in akin_pairs:
        akin[pair] = 0.9
    staying = with_few_roots(*counted(*large, *small), akin, 1000)
    return {point.id: point.parent_id for point in staying if point.id >= MOST_ROOTS or point.parent_id is not None}


def test_a_root_too_many_joins_a_theme_that_is_akin_or_goes_unless_one_in_fifty_raises_it():
    notable, kin, stray = ((POINT, None, rows) for rows in (range(200, 220), range(300, 310), range(400, 410)))
    small, first = [notable, kin, stray, (POINT, MOST_ROOTS + 2, [55])], MOST_ROOTS
    assert surplus_after(small, [(first + 1, 0), (first + 2, 1)]) == {first: None, first + 1: 0}


def test_two_small_themes_that_are_akin_stay_together_where_each_alone_would_go():
    small, first = [(THEME, None, range(200, 212)), (THEME, None, range(300, 311))], MOST_ROOTS
    assert surplus_after(small, []) == {}
    assert surplus_after(small, [(first, first + 1), (first + 1, first)]) == {first: None, first + 1: first}


def test_a_root_makes_room_for_a_smaller_one_unless_it_is_large():
    stray = [(POINT, None, range(300, 310))]
    assert surplus_after(stray, [(1, 0)], size=30) == {1: 0, MOST_ROOTS: None}
    assert surplus_after(stray, [(1, 0)], size=50) == {}
