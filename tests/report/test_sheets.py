from dataclasses import replace

import pytest

from kpa.frame.records import KeyPoint
from tests.handmade import second_wave, summary_of, town


def test_every_input_row_is_coded_by_subtree_after_the_users_columns():
    frame = town(text_column="Comment").coded_frame()
    assert list(frame.columns) == ["id", "year", "weight", "email", "Comment", "row", "skip_reason", "K2", "K3", "K1"]
    assert list(frame["Comment"]) == list(town().texts)
    assert [list(frame[code]) for code in ("K1", "K2", "K3")] == [
        [0, 0, 0, 1, 0, 0, 0],
        [1, 1, 1, 0, 0, 0, 0],
        [0, 1, 1, 0, 0, 0, 0],
    ]
    assert list(frame["skip_reason"]) == [""] * 6 + ["empty"]


def test_a_code_gives_way_to_a_users_column_and_our_columns_to_a_code():
    summary = summary_of([{"a": {0: 1}}], [KeyPoint(0, "a", code="Q1"), KeyPoint(1, "b", code="row")])
    frame = replace(summary, columns={"q1": ["theirs"]}).coded_frame()
    assert list(frame.columns) == ["q1", "text", "kpa_row", "skip_reason", "kpa_Q1", "row"]


def test_matches_and_comparisons_name_the_code():
    summary = town(compare_by="year")
    for frame in (summary.matches_frame(), summary.comparison_frame()):
        assert set(zip(frame["key_point_id"], frame["code"], strict=True)) == {(0, "K1"), (1, "K2"), (2, "K3")}


def test_key_points_have_their_change_only_where_there_is_an_earlier_wave():
    frame = second_wave().key_points_frame()
    assert list(frame["change"]) == pytest.approx([0.3, 0.05, float("nan"), -0.25], nan_ok=True)
    assert list(frame["change_direction"]) == ["rose", "", "", "fell"]
    assert "change" not in town().key_points_frame()
