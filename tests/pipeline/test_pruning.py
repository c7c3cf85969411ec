from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.pruning import MOST_ROOTS, most_telling, with_few_roots


def staying(*nodes, comments=1000):
    """Each node is its kind, its parent and its own rows."""
    points = [KeyPoint(id, f"text {id}", parent_id=parent, kind=kind) for id, (kind, parent, _) in enumerate(nodes)]
    return with_few_roots(points, [set(rows) for *_, rows in nodes], comments)


def test_a_general_key_point_takes_the_place_of_a_theme_that_adds_little_to_it():
    assert staying((THEME, None, range(10)), (POINT, 0, range(9))) == [1]
    assert staying((THEME, None, range(10)), (POINT, 0, range(5))) == [0, 1]
    assert staying((THEME, None, range(10)), (POINT, 0, range(9)), (POINT, 0, [9])) == [0, 1, 2]


def test_the_smallest_roots_go_with_their_children_but_none_that_one_comment_in_fifty_raises():
    large = [(POINT, None, range(50))] * MOST_ROOTS
    nodes = [*large, (POINT, None, range(20)), (POINT, None, range(15)), (POINT, MOST_ROOTS + 1, range(4))]
    assert staying(*nodes) == list(range(MOST_ROOTS + 1))


def test_the_few_that_stay_are_the_supplied_ones_and_those_that_add_most_with_all_under_them():
    points = [
        KeyPoint(id, str(id), source_row=id or None, parent_id=2 if id == 3 else None, kind=POINT) for id in range(5)
    ]
    matched = [{0, 1, 2}, {0, 1, 2, 3}, {4}, {5, 6}, {7, 8}]
    assert most_telling(points, matched, 3) == [0, 2, 4]
