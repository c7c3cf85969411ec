"""The shipped scorer, on key points that it was not trained on."""

import pytest

from kpa import KpaError, build_hierarchy
from kpa.hierarchy.scorers.text import load_text_scorer


@pytest.fixture(scope="module")
def scorer():
    try:
        return load_text_scorer(precision="fp32")
    except KpaError as error:
        if "Could not download" not in str(error):
            raise
        pytest.skip(str(error))


def test_parts_go_under_their_whole_and_wordings_together(scorer):
    texts = ["The food is poor", "The food was bad", "The fries were cold", "Bad service", "The waiter was rude"]
    assert build_hierarchy(texts, scorer=scorer).relations() == {(0, 1), (1, 0), (2, 0), (2, 1), (4, 3)}


@pytest.mark.parametrize(
    "opposites",
    [
        ("The ferry was clean", "The ferry was dirty"),
        ("Raise the minimum wage", "Do not raise the minimum wage"),
        ("The kettle boils quickly", "The kettle boils slowly"),
        ("Improve bike lanes", "Bike lanes are wasted money"),
    ],
)
def test_opposites_stay_apart(scorer, opposites):
    assert not build_hierarchy(opposites, scorer=scorer).relations()
