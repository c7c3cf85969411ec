"""Arranging key points with the shipped scorers."""

import random

import numpy as np
import pytest

from kpa.coding.corpus import build_corpus
from kpa.coding.fitting import Fitter
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.settings import Settings
from kpa.hierarchy.builders import BUILDERS
from kpa.hierarchy.scorers.text import SHIPPED
from kpa.pipeline.arranging import arrange, merge
from kpa.pipeline.models import Models
from kpa.pipeline.relating import BARRED, Supports, may_support, theme_shares
from tests.pipeline.test_summarize import COMMENTS
from tests.pipeline.trees import counted, under_a_root


@pytest.fixture(scope="module")
def tree():
    loaded = {name: Models(Settings(model=name), None, progress=False, shared=False) for name in SHIPPED}

    def tree(*texts, english=True, said=()):
        """Each node's wordings, and its parent's text. A single word is a theme."""
        models = loaded["default" if english else "multilingual"]
        corpus = build_corpus(list(enumerate([*COMMENTS, *said, *texts])), models.encoder, None)
        fitter = Fitter(corpus, models.encoder, models.encoder.scale(corpus.embeddings), has_judge=False)
        points = [
            KeyPoint(id, text, source_row=id, kind=POINT if " " in text else THEME) for id, text in enumerate(texts)
        ]
        placed = arrange(models.scorer(english=english)(points, fitter), "tncf")
        return {
            (one.text, *one.other_wordings): None if one.parent_id is None else texts[one.parent_id] for one in placed
        }

    return tree


@pytest.mark.parametrize(
    "texts", [("Rents are too high", "Rent is too expensive"), ("We need more parking", "There is not enough parking")]
)
def test_equivalents_become_one_node(tree, texts):
    assert tree(*texts) == {texts: None}


@pytest.mark.parametrize(
    ("theme", "first", "second"),
    [
        ("Rooms", "The room was clean", "The room was dirty"),
        ("Taxes", "Raise taxes", "Lower taxes"),
        ("Rooms", "The room was a nice size", "The rooms are not huge"),
        ("Bikes", "Improve bike lanes", "Bike lanes are wasted money"),
    ],
)
def test_opposites_sit_side_by_side_under_their_theme(tree, theme, first, second):
    assert tree(theme, first, second) == {(theme,): None, (first,): theme, (second,): theme}


def test_a_specific_point_goes_under_a_general_one_and_that_under_its_theme(tree):
    texts = "Food", "Parking", "The food is bad", "The soup was cold and tasteless"
    assert list(tree(*texts).values()) == [None, None, "Food", "The food is bad"]


@pytest.mark.parametrize(
    ("theme", "first", "twin", "opposite"),
    [
        ("Steuern", "Die Steuern senken", "Die Steuern reduzieren", "Die Steuern erhöhen"),
        ("Impuestos", "Bajar los impuestos", "Reducir los impuestos", "Subir los impuestos"),
    ],
)
def test_other_languages_get_equivalents_and_opposites_right(tree, theme, first, twin, opposite):
    expected = {(theme,): None, (first, twin): theme, (opposite,): theme}
    assert tree(theme, first, twin, opposite, english=False) == expected


@pytest.mark.parametrize("builder", BUILDERS)
@pytest.mark.parametrize("seed", range(10))
def test_no_builder_puts_a_theme_under_a_claim_or_a_point_under_another_side(builder, seed):
    chance = random.Random(seed)
    kinds = [chance.choice([(THEME, None), (POINT, "positive"), (POINT, "negative")]) for _ in range(12)]
    points = [KeyPoint(id, str(id), side=side, source_row=id, kind=kind) for id, (kind, side) in enumerate(kinds)]
    allowed = may_support(points)
    scores = np.where(allowed, np.random.default_rng(seed).random((12, 12)), BARRED)
    for point in arrange(Supports(points, scores, 0.5), builder):
        assert point.parent_id is None or allowed[point.id, point.parent_id]
        assert {kinds[int(text)] for text in point.other_wordings} <= {kinds[point.id]}


def test_a_theme_that_holds_many_sentences_stays_a_root(tree):
    said = [f"The soup, {times} times" for times in range(len(COMMENTS) // 4)]
    assert tree("Food", "Soup")["Soup",] == "Food"
    assert tree("Food", "Soup", said=said)["Soup",] is None


def test_a_dish_is_not_large_for_being_like_every_sentence_on_food():
    food, salad, point = (KeyPoint(0, "Food", kind=THEME), KeyPoint(1, "Salad", kind=THEME), KeyPoint(2, "Good food"))
    matches = np.array([[0.8, 0.8, 0.8, 0.4], [0.3, 0.3, 0.3, 0.8], [0.9, 0.9, 0.9, 0.9]])
    assert theme_shares([food, salad, point], matches) == pytest.approx([0.6, 0.2, 0])


def test_a_key_point_under_its_twin_takes_its_place_its_children_and_its_wording():
    points, _ = counted((THEME, 2, []), (THEME, 3, []), (THEME, 1, []), (THEME, None, []))
    merged = merge(points, 1, 0)
    assert [merged[id].parent_id for id in (0, 2, 3)] == [3, 0, None]
    assert merged[0].other_wordings == ("text 1",)


def test_merging_leaves_a_forest():
    generator = np.random.default_rng(0)
    for _ in range(200):
        order = generator.permutation(8).tolist()
        above = {id: generator.choice([None, *order[:at]]) for at, id in enumerate(order)}
        points, _ = counted(*((THEME, above[id], []) for id in range(8)))
        for gone in 7, 6, 5:
            points = merge(points, gone, int(generator.integers(gone)))
        assert under_a_root({point.id: point.parent_id for point in points[:5]}) == set(range(5))
