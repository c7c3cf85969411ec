from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.editing import Entry
from kpa.frame.records import POINT, THEME
from kpa.frame.settings import Settings
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import by_comments_added, idle_themes, worth_keeping
from kpa.pipeline.roots import MOST_ROOTS
from kpa.pipeline.settling import Settling
from tests.pipeline.trees import counted

idle = partial(idle_themes, min_count=3)


def test_the_evidence_says_which_sentences_key_points_share():
    corpus = SimpleNamespace(texts="abcd", rows=[{0}, {1, 2}, {3}, {4}])
    scores = np.array([[0.9, 0.7, 0.1, 0], [0.6, 0, 0.6, 0], [0, 0, 0, 0.5], [0, 0, 0, 0]])
    evidence = Evidence.of(corpus, scores, 0.5)
    assert evidence.matched == [{0, 1, 2}, {0, 3}, {4}, set()]
    assert evidence.sentences == [{0, 1}, {0, 2}, {3}, set()]
    assert evidence.shares.tolist() == [0.5, 0.5, 0.25, 0]
    assert evidence.inclusion.tolist() == [[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("known", "new", "is_kept"),
    [
        ([1, 1, 1, 0, 0, 0], [0, 0, 0, 0.9, 0.9, 0.9], True),  # the next sentences of the same comments
        ([1, 1, 1, 0, 0, 0], [0, 0, 0, 0.9, 0.9, 0], False),  # too few
        ([0.9] * 6, [0.95] * 6, False),  # a repeat
        ([0.6] * 6, [0.95] * 6, True),  # a subject that the known point counts loosely
    ],
)
def test_a_new_point_needs_sentences_that_fit_it_far_better_than_the_frame(known, new, is_kept):
    corpus = SimpleNamespace(texts="abcdef", rows=[{0}, {1}, {2}] * 2)
    (first, second), _ = counted((POINT, None, []), (POINT, None, []))
    points = [replace(first, source_row=None), replace(second, is_new=True)]
    evidence = Evidence.of(corpus, np.array([known, new]), 0.5)
    assert worth_keeping(points, evidence, corpus.rows, 2) == [0, 1][: 1 + is_kept]


def added(points, evidence, *, is_themed=False):
    return [point.id for point in by_comments_added(points, evidence, is_themed=is_themed)]


def test_a_late_large_point_comes_before_a_small_one_and_a_repeat():
    rows = range(30), range(28), range(30, 35), range(40, 60)
    assert added(*counted(*((POINT, None, own) for own in rows))) == [0, 3, 2, 1]


def test_a_later_point_must_add_clearly_more():
    assert added(*counted((POINT, None, range(50)), (POINT, None, range(50, 101)))) == [0, 1]


def test_a_supplied_point_keeps_its_turn_and_its_comments():
    points, evidence = counted(*((POINT, None, own) for own in ([], range(9), range(10), range(10, 13))))
    points[:2] = [replace(point, source_row=None) for point in points[:2]]
    assert added(points, evidence) == [0, 1, 3, 2]


def test_a_common_answer_keeps_the_turn_that_it_won():
    points, evidence = counted(*((POINT, None, own) for own in (range(3), range(3, 8), range(10, 30))))
    assert [point.id for point in by_comments_added(points, evidence, {"text 0"}, is_themed=False)] == [0, 2, 1]


def test_each_side_keeps_its_turns_and_among_themes_each_kind():
    nodes = [(THEME, None, range(5)), (POINT, None, range(5, 7)), (POINT, None, range(4)), (POINT, None, range(10, 30))]
    points, evidence = counted(*nodes)
    assert added(points, evidence) == [3, 0, 1, 2]
    assert added(points, evidence, is_themed=True) == [0, 3, 2, 1]
    points[1] = replace(points[1], side="negative")
    assert added(points, evidence) == [3, 1, 0, 2]


def test_a_theme_is_idle_if_its_only_child_says_it_all_or_it_is_the_subject_of_the_whole_file():
    theme = THEME, None, range(10)
    assert idle(*counted(theme, (POINT, 0, range(9)))) == {0}
    assert not idle(*counted(theme, (POINT, 0, range(5))))
    assert not idle(*counted(theme, (POINT, 0, range(9)), (POINT, 0, [9])))
    assert idle(*counted(theme, share=0.6)) == {0}
    assert not idle(*counted(theme, share=0.35))  # as food is among a restaurant's reviews


def test_a_theme_is_idle_if_a_point_beside_it_says_it_all():
    assert idle(*counted((THEME, None, range(10)), (POINT, None, range(1, 20)))) == {0}
    assert not idle(*counted((THEME, None, range(10)), (POINT, None, range(5, 20))))


def test_a_theme_stays_where_its_comments_make_a_popular_point_in_other_sentences():
    points, evidence = counted((THEME, None, range(10)), (POINT, None, range(20)))
    assert not idle(points, replace(evidence, sentences=[set(range(10)), set(range(10, 30))]))


def test_no_move_leads_back_to_a_tree_that_was_tried():
    points, evidence = counted((POINT, None, range(5)), (POINT, 0, range(6)))
    entries, fitter = (
        [Entry(point, ()) for point in points],
        SimpleNamespace(corpus=SimpleNamespace(texts="a", rows=[])),
    )
    counting = SimpleNamespace(fitter=fitter, models=SimpleNamespace(settings=Settings()), english=True)
    pruned = partial(Settling(counting, None, 0.5, 1)._pruned, entries, evidence, most_roots=MOST_ROOTS)
    moved = tuple(entry.point for entry in pruned(set()))
    assert [point.parent_id for point in moved] == [None, None]
    assert pruned({moved}) is entries


@pytest.mark.parametrize(("left", "is_idle"), [(2, True), (3, False)])
def test_praise_says_all_of_a_theme_only_if_it_leaves_too_few_for_a_complaint(left, is_idle):
    [theme, praise], evidence = counted((THEME, None, range(100)), (POINT, 0, range(100 - left)))
    assert bool(idle([theme, replace(praise, side="positive")], evidence)) == is_idle
    assert not idle([theme, replace(praise, side="positive", parent_id=None)], evidence)
