from dataclasses import replace

import pytest

from kpa.frame.records import POINT, THEME
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.pipeline.repeats import repeats
from tests.pipeline.trees import counted


@pytest.fixture(scope="module")
def scorer():
    return load_text_scorer()


def found(scorer, kind, texts, step, /, **last):
    """Each has ten sentences, `step` further on than those of the one before. `last` changes the last one."""
    points, evidence = counted(*((kind, None, range(n * step, n * step + 10)) for n in range(len(texts))))
    points = [replace(point, text=text) for point, text in zip(points, texts, strict=True)]
    return repeats([*points[:-1], replace(points[-1], **last)], evidence, scorer)


@pytest.mark.parametrize(
    ("kind", "texts", "is_repeat"),
    [
        (THEME, ["Atmosphere", "Ambiance"], True),
        (THEME, ["Payments", "Card payments"], False),
        (POINT, ["The tickets cost too much", "Tickets are too expensive"], True),
        (POINT, ["The staff were good", "The nurses were gentle"], False),
        (POINT, ["Build more bike lanes", "Remove the bike lanes"], False),
    ],
)
def test_two_that_share_half_their_sentences_are_one_only_if_they_say_the_same(scorer, kind, texts, is_repeat):
    assert found(scorer, kind, texts, 5) == ({1: 0} if is_repeat else {})


@pytest.mark.parametrize("last", [{"side": "negative"}, {"kind": THEME}, {"source_row": None}])
def test_one_that_is_supplied_or_of_another_side_or_kind_is_no_repeat(scorer, last):
    assert found(scorer, POINT, ["The tickets cost too much", "Tickets are too expensive"], 0, **last) == {}


def test_views_in_reviews_and_debates_are_merged_on_a_lesser_chance(scorer):
    chance = {"counts": {"equivalent": [0, 0, 0, 0, 0, -0.4]}}  # of 0.4
    unsure = replace(scorer, config=replace(scorer.config, relations=chance))
    points, evidence = counted((POINT, None, range(10)), (POINT, None, range(5, 15)))
    assert repeats(points, evidence, unsure) == {}
    assert repeats(points, evidence, unsure, has_topic=True) == {1: 0}
    assert repeats([replace(point, side="negative") for point in points], evidence, unsure) == {1: 0}


def test_a_scorer_with_weights_for_fewer_features_still_merges(scorer):
    by_dice = replace(scorer, config=replace(scorer.config, relations={"counts": {"equivalent": [0, 10, 0, -4]}}))
    assert [found(by_dice, POINT, "ab", step) for step in (5, 7)] == [{1: 0}, {}]


def test_without_fitted_weights_only_themes_on_the_same_ground_are_one(scorer):
    for unfitted in None, replace(scorer, config=replace(scorer.config, relations={})):
        assert found(unfitted, THEME, ["Price", "Budget"], 2) == {1: 0}
        assert found(unfitted, THEME, ["Atmosphere", "Ambiance"], 5) == {}
        assert found(unfitted, POINT, ["The tickets cost too much", "Tickets are too expensive"], 0) == {}


def test_a_theme_does_not_lend_its_name_to_a_broader_one(scorer):
    (narrow, broad), evidence = counted((THEME, None, range(60)), (THEME, None, range(100)))
    assert repeats([replace(narrow, text="Traffic"), replace(broad, text="Transport")], evidence, scorer) == {}


def test_the_repeat_of_a_repeat_is_no_repeat():
    assert found(None, THEME, "abc", 2) == {1: 0}
