import pytest

from kpa.coding.ratings import read_sides
from kpa.errors import KpaError


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", "3", "5 stars", "", "4,5"], ["negative", None, "positive", None, "positive"]),
        (["4", "5"], ["positive", "positive"]),
        (["-1", "0", "1"], ["negative", None, "positive"]),
        (["0", "1"], ["negative", "positive"]),
        (["5/10", "9/10"], ["negative", "positive"]),
        (["Pro", "con ", ""], ["pro", "con", None]),
    ],
)
def test_sides_are_read_from_ratings_or_stances(values, expected):
    assert read_sides(values, "c") == expected


def test_a_column_of_free_text_gives_no_sides():
    with pytest.raises(KpaError, match="neither ratings nor"):
        read_sides(list("abcdefg"), "c")
