import numpy as np
import pandas as pd
import pytest

from kpa import Hierarchy, KpaError, build_hierarchy

TEXTS = ["Cold fries", "Poor food", "Bad food", "Soggy cold fries", "Loud"]
FOREST = Hierarchy(tuple(TEXTS), ((0,), (1, 2), (3,), (4,)), (1, None, 0, None))


def test_relations_hold_implied_pairs_and_equivalents_both_ways():
    assert FOREST.relations() == {(0, 1), (0, 2), (1, 2), (2, 1), (3, 0), (3, 1), (3, 2)}


def test_a_hierarchy_prints_as_its_tree():
    assert str(FOREST) == "- Poor food | Bad food\n  - Cold fries\n    - Soggy cold fries\n- Loud"


def test_a_score_is_how_far_the_row_supports_the_column():
    assert build_hierarchy(TEXTS, scores=FOREST.forest.related()) == FOREST


def test_scores_that_are_labelled_with_the_key_points_are_read_by_their_labels():
    scores = pd.DataFrame(FOREST.forest.related(), TEXTS, TEXTS)
    assert build_hierarchy(TEXTS, scores=scores.sort_index().iloc[:, ::-1]) == FOREST
    assert build_hierarchy(TEXTS, scores=pd.DataFrame(scores.to_numpy())) == FOREST


def test_the_threshold_decides_what_is_related():
    scores = [[1, 0.4], [0, 1]]
    assert build_hierarchy(["a", "b"], scores=scores).relations() == set()
    assert build_hierarchy(["a", "b"], scores=scores, threshold=0.3).relations() == {(0, 1)}


@pytest.mark.parametrize("given", [{"scores": np.eye(2)}, {"scorer": lambda texts: np.eye(2)}])
def test_a_revision_with_no_model_to_load_is_warned_of(given, caplog):
    revision = f"for-{next(iter(given))}"
    build_hierarchy(["a", "b"], revision=revision, **given)
    assert f"The revision {revision!r} has no effect" in caplog.text


def test_a_plain_function_scores_and_is_cut_at_even_odds():
    assert build_hierarchy(["a", "b"], scorer=lambda texts: [[1, 0.6], [0.4, 1]]).relations() == {(0, 1)}


@pytest.mark.parametrize(("texts", "clusters"), [([], ()), (["a"], ((0,),)), (["a"] * 3, ((0, 1, 2),))])
def test_zero_one_or_identical_key_points_need_no_model(texts, clusters):
    assert build_hierarchy(texts, scorer="not a model").clusters == clusters
    assert build_hierarchy(texts, scores=np.zeros((len(texts),) * 2)).clusters == clusters


def test_the_diagonal_is_ignored_and_the_callers_scores_are_untouched():
    scores = np.array([[np.nan, 0.9], [0.1, np.nan]])
    assert build_hierarchy(["a", "b"], scores=scores).relations() == {(0, 1)}
    assert np.isnan(scores[0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": [[1, np.nan], [0, 1]]}, "from key point 0 to 1 is missing or NaN"),
        ({"scores": [[1, 0], [None, 1]]}, "from key point 1 to 0 is missing"),
        ({"scores": [[1, 1.5], [0, 1]]}, r"outside \[0, 1\]"),
        ({"scores": [[1, -np.inf], [0, 1]]}, r"outside \[0, 1\]"),
        ({"scores": [[1, 0, 0], [0, 1, 0]]}, "square matrix, 2 by 2"),
        ({"scores": [[1, 0], [0]]}, "square matrix"),
        ({"threshold": 2}, "from 0 to 1"),
        ({"builder": "best"}, "Choose from reduced_forest"),
        ({"scorer": "bininc"}, "needs the sentences"),
        ({"scorer": "combined"}, "needs the sentences"),
        ({"scorer": None}, "The scorer is None. Give 'default'"),
        ({"threshold": "0.5"}, "a number from 0 to 1, not '0.5'"),
        ({"key_points": "ab"}, "one string"),
        ({"key_points": ["a", None]}, r"key_points\[1\] is None"),
        ({"key_points": pd.DataFrame({"key_point": ["a", "b"]})}, "not a table"),
    ],
)
def test_bad_input_gets_a_clear_error(options, message):
    with pytest.raises(KpaError, match=message):
        build_hierarchy(**{"key_points": ["a", "b"], **options})
