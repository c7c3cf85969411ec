import random
from dataclasses import replace

import pytest

from kpa.frame.records import THEME, KeyPoint
from kpa.report.quotes import typical_quotes
from tests.handmade import summary_of

ROWS = [
    {"Build wider pavements and less parking": {0: 0.99}},
    {"We need more parking spaces downtown please": {0: 0.9}},
    {"WE NEED MORE PARKING SPACES DOWNTOWN, WE DO": {0: 0.9}},
    {"We need more parking spaces downtown, and buses": {0: 0.9, 1: 0.95}},
    {"We need more parking spaces downtown as well": {0: 0.6}},
    {"More spaces downtown": {0: 0.7}},
]


def test_the_quote_is_a_close_match_like_the_others_and_not_the_top_score():
    for rows in (ROWS, ROWS[::-1]):
        summary = summary_of(rows, [KeyPoint(0, "More parking spaces"), KeyPoint(1, "More buses")])
        (quote,) = typical_quotes(summary, [])[0]
        assert summary.texts[quote.row] == "We need more parking spaces downtown please"


def test_a_template_is_not_typical_for_its_copies():
    rows = [{"Refunds take five working days to reach an account": {0: 0.9}}] * 9
    rows += [{f"I am still waiting for my refund {when}": {0: 0.9}} for when in ("today", "this week", "since May")]
    summary = summary_of([*rows, *[{"The sofa is lovely": {}}] * 40], [KeyPoint(0, "Refunds", kind=THEME)])
    assert summary.texts[typical_quotes(summary, [])[0][0].row].startswith("I am still waiting")


@pytest.mark.parametrize("form", ["We need more parking spaces, says {}", "{} says we need more parking spaces"])
@pytest.mark.parametrize("name", ["Prof Whitlock", "Karen Doyle"])
def test_a_quote_that_names_nobody_comes_first(name, form):
    rows = [
        {form.format(name): {0: 0.9}},
        {"There is nowhere to leave a car in town": {0: 0.6}},
    ]
    assert typical_quotes(summary_of([*rows, *ROWS[5:]], [KeyPoint(0, "More parking spaces")]), [])[0][0].row == 1


@pytest.mark.parametrize(("others", "row"), [("positive", 0), ("negative", 1)])
def test_a_theme_is_quoted_by_the_side_that_most_take(others, row):
    rows = [{"The nurses were kind to me all through the night": {0: 0.7}}]
    rows += [{"One of the nurses was rough with me in the night": {0: 0.9}}, {"Nurses": {0: 0.9}}]
    points = [KeyPoint(id, side, side=side, parent_id=0) for id, side in enumerate(("positive", "negative"), 1)]
    summary = summary_of(rows, [KeyPoint(0, "Nurses", kind=THEME), *points])
    assert typical_quotes(replace(summary, sentence_sides=("positive", "negative", others)), [])[0][0].row == row


def test_a_theme_is_quoted_by_the_point_that_most_make():
    rows = [{"It wasn't the pay, the pay is fine as pay goes": {0: 0.95}}, {"Low pay": {0: 0.9, 1: 0.99}}]
    rows += [{"The pay has not kept up with my rent for years": {0: 0.7, 1: 0.9}}]
    summary = summary_of(rows, [KeyPoint(0, "Pay", kind=THEME), KeyPoint(1, "Low pay", parent_id=0)])
    assert typical_quotes(summary, [])[0][0].row == 2


def test_among_terse_answers_a_short_one_is_quoted_and_not_the_odd_long_one():
    scores = {"Staff": 0.99, "More helpful staff": 0.9, "Staff who are helpful": 0.8, "More staff": 0.7, "Talks": 0.5}
    rows = [
        {text: {0: score}} for text, score in (scores | {"The staff are wonderful, no changes needed": 0.6}).items()
    ]
    summary = summary_of(rows, [KeyPoint(0, "Staff", kind=THEME)])
    assert [summary.texts[quote.row] for quote in typical_quotes(summary, [])[0]] == ["More helpful staff"]


def test_a_quote_adds_more_than_grammar_to_its_key_point():
    rows = [{"The parking": {0: 0.99}}, {"Parking": {0: 0.99}}, {"There is never any parking by the door": {0: 0.6}}]
    assert [quote.row for quote in typical_quotes(summary_of(rows, [KeyPoint(0, "Parking")]), [])[0]] == [2]


def test_a_key_point_is_not_quoted_from_its_own_source():
    assert typical_quotes(summary_of(ROWS[:1], [KeyPoint(0, "Less parking", source_row=0)]), []) == {0: []}


def test_the_order_of_rows_does_not_choose_the_sentences_that_words_are_counted_in(monkeypatch):
    monkeypatch.setattr("kpa.report.quotes._SAMPLE", 30)
    chance, words = random.Random(0), [3 * letter + "ing" for letter in "abcdefghijklmnopqrst"]
    rows = [{" ".join(chance.sample(words, 6)): {0: 0.9} if row < 12 else {}} for row in range(200)]
    summaries = (summary_of(chance.sample(rows, len(rows)), [KeyPoint(0, "Words")]) for _ in range(10))
    assert len({summary.texts[typical_quotes(summary, [])[0][0].row] for summary in summaries}) == 1
