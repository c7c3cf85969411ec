from dataclasses import replace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME
from kpa.pipeline.roots import MOST_ROOTS, with_few_roots
from tests.pipeline.trees import counted, square, under_a_root

FIRST = MOST_ROOTS  # the id of the first root too many


def staying(points, evidence, chances, most=MOST_ROOTS):
    found = with_few_roots(points, square(len(points), chances or {}), evidence, 1000, most)
    return {point.id: point.parent_id for point in found}


def placed(*small, chances=None):
    """The parents of those `small` ones that stay, and of any that moved, beside a theme and a full set of roots."""
    large = [(THEME, None, range(101)), *(apart(500 + 25 * place, 25) for place in range(MOST_ROOTS - 1))]
    parents = staying(*counted(*large, *small), chances)
    return {id: parent for id, parent in parents.items() if id >= FIRST or parent is not None}


def apart(start, size=15):
    """A point that shares no sentence with the theme."""
    return POINT, None, range(start, start + size)


def test_a_root_too_many_joins_a_likely_theme_or_goes_unless_one_in_fifty_raises_it():
    small = apart(200, 20), apart(300), apart(400), (POINT, FIRST + 2, [155])
    chances = {(FIRST, 0): 0.1, (FIRST + 1, 0): 0.2, (FIRST + 2, 0): 0.1, (FIRST + 2, 1): 0.4}
    assert placed(*small, chances=chances) == {FIRST: None, FIRST + 1: 0}


def test_two_small_themes_stay_together_under_the_larger_where_each_alone_would_go():
    small = (THEME, None, range(200, 212)), (THEME, None, range(211, 222))
    assert placed(*small) == {}
    assert placed(*small, chances={(FIRST, FIRST + 1): 0.3, (FIRST + 1, FIRST): 0.2}) == {FIRST: None, FIRST + 1: FIRST}


def test_no_more_roots_move_on_a_guess_than_make_room_and_the_surest_moves():
    assert placed(chances={(1, 0): 0.4}) == {}
    small = [(THEME, None, range(200, 215)), (THEME, None, range(300, 318))]
    assert placed(*small, chances={(FIRST, 0): 0.4, (FIRST + 1, 0): 0.2}) == {FIRST: 0, FIRST + 1: 0}
    assert placed(apart(300), chances={(1, 0): 0.4, (FIRST, 0): 0.2}) == {FIRST: 0}


def test_a_large_root_moves_on_a_guess_only_to_make_room_for_a_notable_one():
    assert placed(apart(300, 19), chances={(1, 0): 0.2}) == {}
    assert placed(apart(300, 20), chances={(1, 0): 0.2}) == {1: 0, FIRST: None}


def test_of_two_equal_roots_the_one_that_others_overlap_makes_room():
    others = [(POINT, None, range(100, 150))] * (MOST_ROOTS - 2)
    tree = counted((THEME, None, range(100)), apart(200, 50), *others, apart(100, 50))
    parents = staying(*tree, {(1, 0): 0.4, (FIRST, 0): 0.3})
    assert (parents[1], parents[FIRST]) == (None, 0)


def test_what_stays_is_a_forest_with_every_notable_root():
    generator = np.random.default_rng(0)
    for _ in range(30):
        kinds, sides = generator.choice([THEME, POINT], 30), generator.choice(["positive", "negative", None], 30)
        rows = [generator.choice(1000, size, replace=False).tolist() for size in generator.integers(1, 30, 30)]
        points, evidence = counted(*zip(kinds, [None] * 30, rows, strict=True))
        points = [replace(point, side=sides[point.id] if point.kind == POINT else None) for point in points]
        parents = staying(points, evidence, dict(np.ndenumerate(generator.random((30, 30)) ** 99)))
        assert under_a_root(parents) >= parents.keys() >= {id for id, own in enumerate(rows) if len(own) >= 20}


@pytest.mark.parametrize(
    ("sides", "parent"), [(("negative", "negative"), 1), (("positive", "negative"), 0), ((None, None), 0)]
)
def test_a_larger_point_is_a_better_parent_than_a_loose_theme_only_on_its_own_side(sides, parent):
    (theme, *points), evidence = counted((THEME, None, range(9)), (POINT, None, range(30)), (POINT, None, range(10)))
    points = [theme, *(replace(point, side=side) for point, side in zip(points, sides, strict=True))]
    chances = {(1, 2): 0.9, (2, 0): 0.2, (2, 1): 0.4}
    assert staying(points, evidence, chances, most=2) == {0: None, 1: None, 2: parent}
