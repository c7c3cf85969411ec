from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.pruning import MOST_ROOTS, idle_themes, with_few_roots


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


def test_a_root_too_many_joins_the_theme_that_has_half_its_comments_or_goes_unless_one_in_fifty_raises_it():
    large = [(THEME, None, range(50)), *[(POINT, None, range(100, 150))] * (MOST_ROOTS - 1)]
    notable, half_on_theme, stray = ((POINT, None, rows) for rows in (range(200, 220), range(45, 55), range(46, 56)))
    staying = with_few_roots(*counted(*large, notable, half_on_theme, stray, (POINT, MOST_ROOTS + 2, [55])), 1000)
    assert [(point.id, point.parent_id) for point in staying[MOST_ROOTS:]] == [(MOST_ROOTS, None), (MOST_ROOTS + 1, 0)]
