from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.theming import MOST_ROOTS, with_few_roots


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
