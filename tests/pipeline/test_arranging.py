"""Arranging key points with the shipped text scorer."""

import numpy as np
import pytest
from scipy import sparse

from kpa.frame.records import KeyPoint
from kpa.frame.settings import Settings
from kpa.pipeline.arranging import KeyPointScorer, arrange


@pytest.fixture(scope="module")
def relating():
    return KeyPointScorer.load(Settings(), english=True)


@pytest.fixture(scope="module")
def nodes(relating):
    matches = sparse.csr_array(np.ones((2, 30)))

    def nodes(*texts):
        points = [KeyPoint(id=id, text=text, side=None, source_row=id) for id, text in enumerate(texts)]
        return [(point.text, *point.other_wordings) for point in arrange(points, matches, matches, relating)]

    return nodes


@pytest.mark.parametrize(
    "texts", [("Rents are too high", "Rent is too expensive"), ("We need more parking", "There is not enough parking")]
)
def test_equivalents_become_one_node(nodes, texts):
    assert nodes(*texts) == [texts]


@pytest.mark.parametrize(
    "texts",
    [
        ("The room was clean", "The room was dirty"),
        ("Raise taxes", "Lower taxes"),
        ("The room was a nice size", "The rooms are not huge"),
        ("Make bike lanes", "Less concern with anything involving bike lanes"),
    ],
)
def test_opposites_are_never_merged(nodes, texts):
    assert nodes(*texts) == [(text,) for text in texts]


@pytest.mark.parametrize("themes", [(None, None), (7, 7), (7, 8)])
def test_a_specific_point_goes_under_a_general_one_of_its_own_theme(relating, themes):
    texts = "The food is bad", "The soup was cold and tasteless"
    points = [KeyPoint(id, texts[id], source_row=id, parent_id=theme) for id, theme in enumerate(themes)]
    matches = sparse.csr_array(np.array([np.ones(100), np.arange(100) < 30]))
    general, specific = arrange(points, matches, matches, relating)
    assert general.parent_id == themes[0]
    assert specific.parent_id == (general.id if themes[0] == themes[1] else themes[1])
