from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.editing import Entry
from kpa.frame.records import POINT, THEME
from kpa.frame.settings import Settings
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import idle_themes, under_their_own_themes, with_sound_parents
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


@pytest.mark.parametrize("kind", [POINT, THEME])
@pytest.mark.parametrize(("size", "parent"), [(20, 0), (21, None)])
def test_nothing_stays_under_a_theme_with_less_than_half_its_comments(kind, size, parent):
    assert with_sound_parents(*counted((THEME, None, range(10)), (kind, 0, range(size))))[1].parent_id == parent


def test_a_point_moves_up_past_points_that_fewer_comments_make():
    tree = counted((THEME, None, range(3)), (POINT, 0, range(5)), (POINT, 1, range(5)), (POINT, 2, range(6)))
    assert [point.parent_id for point in with_sound_parents(*tree)] == [None, 0, 1, 0]
    supplied = [replace(point, source_row=None) for point in tree[0]]
    assert with_sound_parents(supplied, tree[1]) == supplied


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


@pytest.mark.parametrize(
    ("other", "parent"),
    [
        (range(12), 1),
        (range(60), 0),  # little of it is on the point
        (range(8), 0),  # it lacks sentences that the parent has
    ],
)
def test_a_point_moves_to_the_theme_that_is_about_it(other, parent):
    points, evidence = counted((THEME, None, range(100)), (THEME, None, other), (POINT, 0, range(10)))
    assert under_their_own_themes(points, evidence)[2].parent_id == parent


def test_a_point_under_a_point_stays_with_it():
    tree = counted((POINT, None, range(100)), (THEME, None, range(12)), (POINT, 0, range(10)))
    assert under_their_own_themes(*tree) == tree[0]
