"""Choosing each key point's parent once it is counted."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.data.labelled_parents import labelled_parents
from kpa.frame.records import POINT, THEME
from kpa.frame.settings import Settings
from kpa.hierarchy.scorers.nli import CLOSEST
from kpa.pipeline.parents import under_likely_parents, with_sound_parents
from kpa.pipeline.relating import KeyPointScorer, Supports
from kpa.pipeline.roots import MOST_ROOTS
from kpa.pipeline.settling import Settling
from tests.pipeline.trees import counted, square, under_a_root


def parents(tree, chances):
    points, evidence = tree
    return [point.parent_id for point in under_likely_parents(points, square(len(points), chances), evidence, 20)]


@pytest.mark.parametrize(
    ("present", "other", "parent"),
    [(0.6, 0.9, 1), (0.85, 0.9, 0), (0.45, 0.2, None), (0.48, 0.52, 1)],
    ids=["a likelier one", "a close call", "none is likely", "only the other is likely"],
)
def test_a_point_takes_its_likeliest_parent(present, other, parent):
    tree = counted((THEME, None, range(100)), (THEME, None, range(12)), (POINT, 0, range(10)))
    assert parents(tree, {(2, 0): present, (2, 1): other}) == [None, None, parent]


@pytest.mark.parametrize(("kind", "size", "parent"), [(THEME, 69, 0), (THEME, 71, None), (POINT, 71, 0)])
def test_a_theme_stays_a_root_if_its_parent_lacks_many_of_its_comments(kind, size, parent):
    tree = counted((THEME, None, range(100)), (kind, None, range(50, 50 + size)))
    assert parents(tree, {(1, 0): 0.9}) == [None, parent]


def test_a_theme_that_was_gathered_stays_under_a_likely_parent_that_lacks_many_of_its_comments():
    assert parents(counted((THEME, None, range(100)), (THEME, 0, range(50, 140))), {(1, 0): 0.9}) == [None, 0]


def test_of_two_that_could_hold_each_other_the_likelier_does_and_no_circle_is_closed():
    tree = counted(*[(THEME, None, range(10))] * 8)
    assert parents(tree, {(0, 1): 0.7, (1, 0): 0.8})[:2] == [None, 0]
    generator = np.random.default_rng(0)
    for _ in range(100):
        found = parents(tree, dict(np.ndenumerate(generator.random((8, 8)))))
        assert under_a_root(dict(enumerate(found))) == set(range(8))


@pytest.mark.parametrize("kind", [POINT, THEME])
@pytest.mark.parametrize(("size", "parent"), [(20, 0), (21, None)])
def test_nothing_stays_under_a_theme_with_less_than_half_its_comments(kind, size, parent):
    assert with_sound_parents(*counted((THEME, None, range(10)), (kind, 0, range(size))))[1].parent_id == parent


def test_a_point_moves_up_past_points_that_fewer_comments_make():
    tree = counted((THEME, None, range(3)), (POINT, 0, range(5)), (POINT, 1, range(5)), (POINT, 2, range(6)))
    assert [point.parent_id for point in with_sound_parents(*tree)] == [None, 0, 1, 0]
    supplied = [replace(point, source_row=None) for point in tree[0]]
    assert with_sound_parents(supplied, tree[1]) == supplied


def chances_of(scorer, nodes):
    """`nodes` gives each wording's kind and rows."""
    points, evidence = counted(*((kind, None, rows) for kind, rows in nodes.values()))
    points = [replace(point, text=text) for point, text in zip(points, nodes, strict=True)]
    return scorer.parent_chances(Supports(points, square(len(points), {}), 0.4), evidence.inclusion)


@pytest.fixture(scope="module")
def scorer():
    return KeyPointScorer.load(Settings(), english=True)


def test_the_shipped_scorer_weighs_both_the_wordings_and_the_counts(scorer):
    nodes = {
        "Sustainability": (THEME, range(6, 100)),
        "Recycling": (THEME, range(14)),
        "Opening hours": (THEME, range(200, 230)),
        "Library": (THEME, range(225, 240)),
        "More recycling bins": (POINT, range(10)),
        "Open later in the evening": (POINT, range(202, 212)),
        "Fix the potholes": (POINT, range(300, 310)),
    }
    chances = chances_of(scorer, nodes)
    assert [row.argmax() if row.max() > 0.5 else None for row in chances[2:]] == [None, None, 1, 2, None]
    assert np.count_nonzero(chances[-1]) == CLOSEST
    assert not chances[:4, 4:].any()
    apart = chances_of(scorer, nodes | {"Open later in the evening": (POINT, range(400, 410))})
    assert apart[5, 2] < chances[5, 2] - 0.1


def test_a_wish_does_not_go_under_its_opposite_though_they_share_sentences(scorer):
    nodes = {"Taxes": (THEME, range(60)), "Lower taxes": (POINT, range(30)), "Raise taxes": (POINT, range(22, 34))}
    assert (chances_of(scorer, nodes)[2] > 0.5).tolist() == [True, False, False]


@pytest.mark.parametrize("nodes", [{}, {"Parking": (THEME, range(5))}])
def test_a_list_with_no_pair_has_no_parents(scorer, nodes):
    assert chances_of(scorer, nodes).tolist() == np.zeros((len(nodes),) * 2).tolist()
    assert placed(counted(*((kind, None, rows) for kind, rows in nodes.values())), {}) == [None] * len(nodes)


@pytest.mark.parametrize("name", ["bininc", "text"])
def test_other_scorers_stand_by_their_tree_and_give_the_mean_of_score_and_inclusion_for_the_rest(scorer, name):
    points, evidence = counted((THEME, None, range(20)), (POINT, None, range(12, 22)), (THEME, 0, range(30, 40)))
    supports = Supports(points, square(3, {(1, 0): 0.4, (0, 1): 0.9}), 0.4)
    chances = KeyPointScorer(name, scorer.text if name == "text" else None).parent_chances(supports, evidence.inclusion)
    assert chances == pytest.approx(square(3, {(1, 0): (0.5 + 0.8) / 2, (2, 0): 1}))


def test_a_scorer_without_a_similarity_model_reads_every_possible_parent(scorer):
    themes = "Schools", "Housing", "Taxes", "Police", "Parks", "Music", "Infrastructure", "Sidewalks"
    nodes = {text: (THEME, range(10 * place, 10 * place + 9)) for place, text in enumerate(themes)}
    blind = replace(scorer, text=replace(scorer.text, similarity=None))
    assert themes[chances_of(blind, nodes)[-1].argmax()] == "Infrastructure"


def placed(tree, chances, tried=()):
    """The parents after one step of settling, by a scorer that gives these `chances`."""
    (points, evidence), corpus = tree, SimpleNamespace(rows=[range(1000)])
    scorer = SimpleNamespace(parent_chances=lambda *_: square(len(points), chances))
    settling = Settling(SimpleNamespace(fitter=SimpleNamespace(corpus=corpus), scorer=scorer), None, 0.5, 1)
    found = settling._placed(Supports(points, None, 0.4), evidence, set(tried), MOST_ROOTS)
    return [point.parent_id for point in found]


@pytest.mark.parametrize(("size", "parent"), [(20, 0), (21, None)])
def test_a_root_does_not_go_under_a_theme_that_is_far_smaller(size, parent):
    assert placed(counted((THEME, None, range(10)), (POINT, None, range(size))), {(1, 0): 0.9}) == [None, parent]


def test_no_parent_is_chosen_that_leads_back_to_a_tree_that_was_tried():
    (theme, point), _ = tree = counted((THEME, None, range(10)), (POINT, None, range(5)))
    assert placed(tree, {(1, 0): 0.9}, [(theme, replace(point, parent_id=0))]) == [None, None]


def test_the_labels_for_measuring_are_of_other_sources_than_those_for_training(monkeypatch):
    monkeypatch.setattr("kpa.data.labelled_parents.comments_of", lambda source: [])
    monkeypatch.setattr("kpa.data.labelled_parents.texts_at", lambda spans, *_: spans)
    train, test = map(labelled_parents, ("train", "test"))
    assert {own.source for own in train}.isdisjoint(own.source for own in test)
    for own in (*train, *test):
        others = [set(range(len(own.key_points))) - {place} for place in range(len(own.key_points))]
        assert all(set(one.parents) <= places for one, places in zip(own.key_points, others, strict=True))


def test_supports_follow_key_points_that_were_numbered_anew():
    first, _, third = points = counted(*[(POINT, None, [])] * 3)[0]
    supports = Supports(points, np.arange(9).reshape(3, 3), 0.5)
    assert supports.among([replace(third, id=0), replace(first, id=1)]).scores.tolist() == [[8, 6], [2, 0]]
