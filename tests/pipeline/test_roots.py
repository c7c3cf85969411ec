from dataclasses import replace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME
from kpa.pipeline.relating import BARRED, Supports
from kpa.pipeline.roots import MOST_ROOTS, with_few_roots
from tests.pipeline.trees import counted

FIRST = MOST_ROOTS  # the id of the first root too many


def parents(nodes, scores):
    points, evidence = counted(*nodes)
    matrix = np.zeros((len(points),) * 2)
    for pair, score in scores.items():
        matrix[pair] = score
    return {point.id: point.parent_id for point in with_few_roots(Supports(points, matrix, 0.5), evidence, 1000)}


def placed(*small, scores):
    """The parents of those `small` ones that stay, and of any that moved, beside a theme and a full set of roots."""
    large = [(THEME, None, range(101)), *[(POINT, None, range(100, 150))] * (MOST_ROOTS - 1)]
    return {id: parent for id, parent in parents([*large, *small], scores).items() if id >= FIRST or parent is not None}


def touching(start, size=15):
    """A point with one sentence of the theme's."""
    return POINT, None, [0, *range(start, start + size - 1)]


def test_a_root_too_many_joins_a_likely_theme_or_goes_unless_one_in_fifty_raises_it():
    small = touching(200, 20), touching(300), touching(400), (POINT, FIRST + 2, [155])
    scores = {(FIRST, 0): 0.01, (FIRST + 1, 0): 0.2, (FIRST + 2, 1): 0.4}
    assert placed(*small, scores=scores) == {FIRST: None, FIRST + 1: 0}


def test_no_root_joins_a_theme_that_shares_no_sentence_with_it():
    assert placed((POINT, None, range(300, 310)), scores={(FIRST, 0): 0.4}) == {}


def test_a_point_too_many_joins_the_theme_that_counts_its_sentences_unless_it_is_barred():
    inside = POINT, None, range(10)
    assert placed(inside, scores={}) == {FIRST: 0}
    assert placed(inside, scores={(FIRST, 0): BARRED}) == {}


def test_two_small_themes_stay_together_under_the_larger_where_each_alone_would_go():
    small = (THEME, None, range(200, 212)), (THEME, None, range(211, 222))
    assert placed(*small, scores={}) == {}
    assert placed(*small, scores={(FIRST, FIRST + 1): 0.3, (FIRST + 1, FIRST): 0.2}) == {FIRST: None, FIRST + 1: FIRST}


def test_no_more_roots_move_on_a_guess_than_make_room():
    assert placed(scores={(1, 0): 0.4}) == {}
    assert placed(touching(300), scores={(1, 0): 0.4, (FIRST, 0): 0.1}) == {FIRST: 0}
    assert placed(touching(300), scores={(1, 0): 0.4}) == {1: 0, FIRST: None}


def test_a_large_root_does_not_move_on_a_guess_that_would_move_a_small_one():
    small = POINT, None, [0, *range(300, 318)]
    assert placed(small, scores={(1, 0): 0.05}) == {}
    assert placed(small, scores={(FIRST, 0): 0.05}) == {FIRST: 0}


def test_a_point_that_plainly_belongs_under_a_theme_goes_there_however_few_the_roots():
    nodes = (THEME, None, range(20)), (POINT, None, range(2, 24))
    assert parents(nodes, {(1, 0): 0.2}) == {0: None, 1: 0}
    assert parents(nodes, {}) == {0: None, 1: None}


@pytest.mark.parametrize(
    ("sides", "parent"), [(("negative", "negative"), 1), (("positive", "negative"), 0), ((None, None), 0)]
)
def test_a_larger_point_is_a_better_parent_than_a_loose_theme_only_on_its_own_side(sides, parent):
    (theme, *points), evidence = counted((THEME, None, range(9)), (POINT, None, range(30)), (POINT, None, range(10)))
    points = [theme, *(replace(point, side=side) for point, side in zip(points, sides, strict=True))]
    scores = np.array([[0, 0, 0], [0, 0, 0.9], [0.1, 0.4, 0]])
    staying = with_few_roots(Supports(points, scores, 0.5), evidence, 1000)
    assert [point.parent_id for point in staying] == [None, None, parent]


def test_supports_follow_key_points_that_were_numbered_anew():
    first, _, third = points = counted(*[(POINT, None, [])] * 3)[0]
    supports = Supports(points, np.arange(9).reshape(3, 3), 0.5)
    assert supports.among([replace(third, id=0), replace(first, id=1)]).scores.tolist() == [[8, 6], [2, 0]]
