"""The report's HTML. What a reader does with it is in `test_reader.py`."""

import re
from dataclasses import replace

import pytest

from kpa.frame.records import KeyPoint
from kpa.report import page
from tests.handmade import MARKUP, second_wave, summary_of, town


def words_in(html):
    return " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL).split())


def halves(column, values):
    rows = [{"text": {0: float(row < 20)}} for row in range(20 * len(values))]
    return summary_of(rows, [KeyPoint(0, "a")], {column: [v for v in values for _ in range(20)]}, compare_by=column)


@pytest.mark.parametrize(
    ("settings", "title"),
    [
        ({"title": "Our town", "question": "Why?"}, "Our town"),
        ({"question": "Why?", "topic": "Towns"}, "Why?"),
        ({"question": "email"}, "someone@example.org"),
        ({"question": "year", "topic": "Towns"}, "Towns"),
        ({}, "What people said"),
    ],
)
def test_the_title_is_the_one_given_or_else_the_question(settings, title):
    assert f'<h1 dir="auto">{title}</h1>' in page.render(town(**settings))


def test_a_difference_between_groups_is_said_in_words():
    assert "x (20) 100.0% higher y (20) 0.0% lower" in words_in(page.render(halves("g", "xy")))


def test_a_trend_is_said_in_words_and_drawn_to_the_scale_of_time():
    html = page.render(halves("sent", ["Dec 2024", "Nov 2024", "Mar 2024"]))
    assert "Rose from 0.0% in 2024-03 to 100.0% in 2024-12" in words_in(html)
    assert '<polyline points="0.0,100.0 266.7,100.0 300.0,0.0 "' in html


def test_dates_that_could_not_be_read_are_noted():
    assert "--date-order" in page.render(halves("sent", ["01/02/2024", "03/04/2024"]))


def test_changes_tags_and_descriptions_stand_beside_their_key_points():
    words = words_in(page.render(second_wave()))
    assert "Parking theme Anything about parking Rose from 10.0% to 40.0%, without its new points 50.0%" in words
    assert "Parking is dear From 5.0% to 10.0%, within chance 10.0%" in words
    assert "The machines are broken new 10.0%" in words
    assert "Buses are late Fell from 30.0% to 5.0% 5.0%" in words


def test_the_bars_of_an_index_share_one_scale():
    parts = {"x": halves("g", "x"), "y": halves("g", "xy")}
    assert re.findall(r'<i style="width: (.*?)%', page.render_index(parts, "g", {"x": "x", "y": "y"})) == [
        "100.0",
        "50.0",
    ]


def test_a_group_without_comments_is_not_offered():
    summary = summary_of([{"a": {}}, {}], [], {"ward": ["north", "east"]}, compare_by="ward")
    assert re.findall(r"<option.*?>(.*)<", page.render(summary)) == ["All", "north"]


def test_the_report_leaves_out_the_users_other_columns():
    assert "someone@example.org" not in page.render(town(compare_by="year"))


def test_a_notebook_gets_the_tree_without_a_script():
    html = town()._repr_html_()
    assert html.index("Traffic is bad") < html.index("The lights are slow") < html.index("The parks")
    assert "<script" not in html
    assert "<img" not in replace(town(), notes=(MARKUP,))._repr_html_()


@pytest.mark.parametrize("was_extracted", [True, False])
def test_the_method_says_whose_words_a_saved_frame_has(was_extracted):
    summary = summary_of([{"Late": {0: 0.9}}], [KeyPoint(0, "Late buses", was_extracted=was_extracted)])
    assert ("The analyst supplied key points" in page.render(summary)) != was_extracted


@pytest.mark.parametrize("source_row", [0, None])
def test_only_a_wording_whose_source_is_known_is_called_peoples_own(source_row):
    summary = summary_of([{"Late": {0: 0.9}}], [KeyPoint(0, "Late", source_row=source_row, was_extracted=True)])
    assert ("Every key point is in people's own words" in page.render(summary)) == (source_row is not None)
