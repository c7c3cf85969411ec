import numpy as np
import pytest

from kpa.coding.rating_check import checked
from kpa.coding.ratings import read_ratings
from kpa.errors import KpaError

SIGNS = {"positive": "+", "negative": "-", None: "."}


def sides(cells, scale=None):
    return "".join(SIGNS[side] for side in read_ratings(cells.split("|"), "c", scale).sides)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1|3|5 stars||4,5", "-.+.+"),
        ("4|5", "++"),
        ("1|1", "--"),
        ("-1|0|1", "-.+"),
        ("-2|-1|1|2", "--++"),
        ("-0.7|0.2", "-+"),
        ("0|1", "-+"),
        ("1|2|3|4|4|4", "--++++"),
        ("0|1|2|3|4|4|4", "--.++++"),
        ("0|3|4|5|6|6|6", "-.+++++"),
        (10 * "1|5|" + "Good|Agree", 10 * "-+" + "+."),
        ("0|3|4|5|7|7|7", "--.++++"),
        ("1|3|4|5|7", "--.++"),
        ("0|5|6|10", "--++"),
        ("2|3|9|9", "--++"),
        ("20|55|99|100", "-+++"),
        ("4/10|2/10|4 out of 5|80%", "--++"),
        ("★★★★☆|⭐️⭐️|★★★", "+-."),
        ("FOUR|Two stars|THREE", "+-."),
        ("5-Excellent|4|3 - OK|1 - Poor", "++.-"),
        ("1 - Very satisfied|2|3|4|5 - Very dissatisfied", "++.--"),
        ("Excellent (1)|Good (2)|Poor (4)", "++-"),
        ("Very dissatisfied|Dissatisfied|Neutral|Somewhat satisfied|Not at all satisfied", "--.+-"),
        ("Excellent|Good|Fair|Poor|Very poor|Don't know", "++.--."),
        ("Sehr zufrieden|Eher unzufrieden|👍", "+-+"),
    ],
)
def test_ratings_fall_on_two_sides(cells, expected):
    assert sides(cells) == expected


@pytest.mark.parametrize(
    ("stray", "side"), [("8/10", "+"), ("100%", "+"), ("2/3", "."), ("2 - good", "+"), ("4 - poor", "-")]
)
@pytest.mark.parametrize("top", [5, 10])
def test_one_cell_does_not_change_how_the_others_are_read(stray, side, top):
    cells = "|".join(10 * [str(number) for number in range(1, top + 1)])
    assert sides(f"{cells}|{stray}") == sides(cells) + side
    assert read_ratings([*cells.split("|"), stray], "c").is_guess


@pytest.mark.parametrize(
    ("cells", "scale", "reading"),
    [
        ("0 - Not at all likely|5|6|10 - Extremely likely", None, "0 (worst) to 10 (best): positive above 5.5"),
        ("0 - Excellent|5|6|10 - Poor", None, "10 (worst) to 0 (best): positive below 5.5"),
        ("1|5|6|10", None, "1 (worst) to 10 (best)"),
        ("0|5|6|10", "1..10", "1 (worst) to 10 (best)"),
        ("0|1", None, "0 (worst) to 1 (best)"),
    ],
)
def test_a_scale_is_said_to_reach_a_0_that_counts_as_a_rating(cells, scale, reading):
    assert reading in read_ratings(cells.split("|"), "c", scale).notes[0]


def test_bare_numbers_take_the_top_that_many_rows_name_unless_more_exceed_it():
    assert sides("4/10|4/10|4|5|12") == "----."
    assert sides("4/5|4|8|9|10") == "+-+++"


@pytest.mark.parametrize(
    "code", ["-99", "-9", "-1", "9", "98", "99", "999", "N/A", "6 - Don't know", "#N/A", "Never used it"]
)
def test_a_missing_value_is_blank_with_a_note(code):
    assert sides(f"1|2|3|4|5|{code}") == "--.++."
    assert f"no rating in 1 of its rows ({code.lower()!r})" in read_ratings([*"12345", code], "c").notes[1]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Pro", "con ", "", "N/A"], ["pro", "con", None, None]),
        (["Ja", "Nein", "A"], ["ja", "nein", "a"]),
        (["For", "Against", "Neutral"], ["for", "against", "neutral"]),
        (["Strongly agree", "Agree", "Neither agree nor disagree", "Disagree"], ["agree", "agree", None, "disagree"]),
    ],
)
def test_stances_name_their_own_sides(cells, expected):
    assert read_ratings(cells, "c").sides == expected


@pytest.mark.parametrize(
    ("cells", "scale", "expected"),
    [
        ("1|2|3|9", "3..1", "+.-."),
        ("2|4", "0-10", "--"),
        ("-1|2", "-2..2", "-+"),
        ("Low|high|?", "low,mid,high", "-+."),
    ],
)
def test_a_stated_scale_overrules_the_guess(cells, scale, expected):
    assert sides(cells, scale) == expected


@pytest.mark.parametrize(
    ("cells", "scale", "message"),
    [("a|b|c|d|e|f|g", None, "neither ratings nor"), ("1|2", "five", "like 1..5"), ("7|8", "1..5", "No value")],
)
def test_what_cannot_be_read_is_refused(cells, scale, message):
    with pytest.raises(KpaError, match=message):
        sides(cells, scale)


def check(sentiments, column="rating", scale=None):
    """Ten rows rated 1 and ten rated 5, whose comments are their own sentiments."""
    ratings = read_ratings(["1"] * 10 + ["5"] * 10, column, scale)
    return checked(ratings, enumerate(map(str, sentiments)), lambda texts: np.array(texts, dtype=float))


def test_a_guessed_scale_is_turned_round_when_the_low_numbers_come_with_praise():
    ratings = check(np.linspace(1, -1, 20))
    assert ratings.sides[0] == "positive"
    assert "from 5 (worst) to 1 (best)" in ratings.notes[0]


def test_turning_a_scale_round_leaves_its_words_alone():
    ratings = read_ratings(["1", "5", "Excellent", "Poor"], "rating").reversed()
    assert ratings.sides == ["positive", "negative", "positive", "negative"]


def test_a_stated_scale_a_stance_and_comments_that_show_nothing_leave_the_reading_alone():
    stated = check(np.linspace(1, -1, 20), scale="1..5")
    assert "read as praise" in stated.notes[0]
    unrelated = check(np.random.default_rng(0).normal(-1, 0.2, 20))
    assert {ratings.sides[0] for ratings in (stated, unrelated, check(np.linspace(1, -1, 20), "Stance"))} == {
        "negative"
    }


@pytest.mark.parametrize(
    ("cells", "strays"),
    [
        ("Strongly support|Support|Neutral|Oppose|Strongly oppose", ["99", "1"]),
        ("Agree|Disagree", ["99", "1", "Agre"]),
        ("Good|Poor|Excellent", ["Not used", "Godd", "rating", "Agree"]),
        ("1|2|3|4|5", ["6", "7", "10"]),
        ("1|2|3|4|5|6|7", ["8", "10"]),
    ],
)
def test_a_stray_of_another_kind_is_blank_with_a_note(cells, strays):
    cells = cells.split("|") * 50
    for stray in strays:
        ratings = read_ratings([*cells, stray], "c")
        assert ratings.sides == [*read_ratings(cells, "c").sides, None]
        assert "no rating in 1 of its rows" in ratings.notes[-1]


def test_labels_that_many_rows_have_set_the_direction_for_more_that_are_bare():
    assert sides("|".join(["1 - Very satisfied"] * 20 + ["1"] * 45 + ["5"] * 25))[-26:] == "+" + "-" * 25


def test_to_object_is_to_oppose():
    cells = ["Strongly support", "Support", "Tend to support", "Neutral", "Don't know", "Object"]
    assert read_ratings(cells, "c").sides[-1] == "oppose"


def test_a_thin_end_a_small_stance_and_a_rare_label_are_no_strays():
    thin = [str(number) for number, rows in enumerate([300, 100, 50, 30, 20, 2, 2], 1) for _ in range(rows)]
    assert str(read_ratings(thin, "c").scale) == "1..7"
    assert read_ratings(["Agree", "Disagree"] * 100 + ["Partly agree"] * 9, "c").sides[-1] == "partly agree"
    assert read_ratings(["Good", "Poor"] * 75 + ["1 - Very poor"] * 5, "c").sides[-1] == "negative"


@pytest.mark.parametrize(
    ("cells", "strays"),
    [("Support|Oppose", ["5 - Excellent"]), ("Good|Poor|Neutral", ["Postive"] * 3), ("1|2|3|4|5", ["6", "6"])],
)
def test_a_few_strays_among_hundreds_are_blank(cells, strays):
    cells = cells.split("|") * 100
    assert read_ratings(cells + strays, "c").sides == read_ratings(cells, "c").sides + [None] * len(strays)
