"""Themes that hold praise and complaint together."""

from dataclasses import replace

import pytest
from openpyxl import load_workbook

from kpa.estimates.side_counts import side_counts
from kpa.frame.records import Match
from kpa.frame.supplied import read_frame
from kpa.report import page, terminal
from tests.handmade import MARKUP, hotel, second_wave, town
from tests.report.test_page import words_in


def test_the_terminal_has_one_tree_with_totals_and_each_themes_sides():
    assert terminal.render(hotel()).splitlines()[2:] == [
        "Matched comments on each side: 5 positive (50.0%), 6 negative (60.0%).",
        "",
        " 7  70.0%  Rooms [theme]",
        "           │ 4 positive (40.0%), 3 negative (30.0%)",
        " 4  40.0%  ├─ The rooms are clean [positive]",
        " 3  30.0%  └─ The rooms are small [negative]",
        " 2  20.0%     └─ The bathroom is tiny [negative]",
        " 3  30.0%  Too expensive [negative]",
        " 2  20.0%  Staff [theme]",
        "           │ 2 positive (20.0%), 0 negative (0.0%)",
        " 2  20.0%  └─ The staff are kind [positive]",
    ]


@pytest.mark.parametrize(
    "render", [page.render, page.render_tree, lambda summary: page.render_index({"a": summary}, "branch", {"a": "a"})]
)
def test_every_page_has_the_totals_and_each_themes_sides(render):
    words = words_in(render(hotel())).replace("( ", "(").replace(" )", ")")
    assert "each side: 5 positive (50.0%) 6 negative (60.0%)" in words
    assert "Rooms theme 4 positive (40.0%) 3 negative (30.0%)" in words and "Too expensive negative" in words


def test_a_side_is_text_whatever_it_is_called():
    points = tuple(replace(point, side=point.side and f"\x1b{MARKUP}") for point in hotel().key_points)
    summary = replace(hotel(), key_points=points)
    assert "<img" not in page.render(summary).lower() and "\x1b" not in terminal.render(summary)


@pytest.mark.parametrize(("summary", "has_totals"), [(town(), True), (second_wave(), False)])
def test_a_tree_that_keeps_its_sides_apart_or_has_none_is_not_marked(summary, has_totals):
    assert ("each side:" in terminal.render(summary)) == ("each side:" in page.render(summary)) == has_totals
    assert "[negative]" not in terminal.render(summary) and 'kpa-side-tag">' not in page.render(summary)
    assert list(summary.key_points_frame().filter(like="side")) == ["side"]


def test_a_flat_list_has_the_totals_of_two_sides_but_not_of_one():
    points = [replace(point, parent_id=None) for point in hotel().key_points]
    flat = replace(hotel(), key_points=tuple(points))
    assert "Matched comments on each side: 5 positive (50.0%), 6 negative (60.0%)." in terminal.render(flat)
    assert "Matched comments on each side: 5 positive" in words_in(page.render(flat))
    one_sided = replace(flat, key_points=tuple(replace(point, side="negative") for point in points))
    assert "each side:" not in terminal.render(one_sided) + page.render(one_sided)


def test_the_sheets_count_each_side_and_are_read_back_as_the_same_frame(tmp_path):
    summary = hotel()
    themes = summary.key_points_frame().dropna(subset="side_positive_comments")
    cells = themes[["text", "side_positive_comments", "side_negative_comments"]].to_numpy().tolist()
    assert cells == [["Rooms", 4, 3], ["Staff", 2, 0]]
    summary.save(tmp_path)
    notes = [row[0] for row in load_workbook(tmp_path / "summary.xlsx")["Notes"].values]
    assert "Matched comments on each side: 5 positive (50.0%), 6 negative (60.0%)." in notes
    for file in ("key_points.csv", "summary.xlsx"):
        read = {point.text: (point.side, point.own_columns) for point in read_frame(tmp_path / file).key_points}
        assert read == {point.text: (point.side, ()) for point in summary.key_points}


def test_a_comment_that_makes_none_of_a_themes_points_counts_by_the_side_of_its_sentence():
    summary = hotel()
    staff = next(point.id for point in summary.key_points if point.text == "Staff")
    taken = {match.row for match in summary.matches if summary.key_points[match.key_point_id].side == "negative"}
    span = next(span for span in summary.sentences if span.row not in taken)
    sides = tuple("negative" if other == span else None for other in summary.sentences)
    matches = (*summary.matches, Match(staff, span.row, span.start, span.end, 0.9))
    counts = side_counts(replace(summary, matches=matches, sentence_sides=sides))
    assert [[count.comments for count in counts[id_]] for id_ in (staff, None)] == [[2, 1], [5, 7]]
