from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.errors import KpaError
from kpa.frame.records import Counts, KeyPoint
from tests.handmade import summary_of, town


def counts_of(summary):
    return [(point.comments, point.subtree_comments) for point in summary.key_points]


def test_a_comment_counts_once_in_a_key_point_and_once_in_a_subtree():
    assert counts_of(town()) == [(1, 1), (2, 3), (2, 2)]
    assert town().counts == Counts(7, 1, 6, 4, 8, 5)


def test_near_misses_are_kept_down_to_the_loose_threshold():
    assert [match.score for match in town().near_misses] == [0.4]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.tuples(*(st.sampled_from([None, *range(child + 1, 5)]) for child in range(5))),
    st.lists(st.dictionaries(st.integers(0, 4), st.sampled_from([0.1, 0.4, 0.5, 0.9])), max_size=6),
)
def test_subtree_counts_equal_a_slow_count(parents, scores):
    def under(point, root):
        return point is not None and (point == root or under(parents[point], root))

    key_points = [KeyPoint(id_, "point", parent_id=parent) for id_, parent in enumerate(parents)]
    summary = summary_of([{"text": row} for row in scores], key_points)
    assert [point.subtree_comments for point in summary.key_points] == [
        sum(any(score >= 0.5 and under(point, root) for point, score in row.items()) for row in scores)
        for root in range(5)
    ]


def test_rethresholding_counts_the_same_tree_again():
    assert counts_of(town().rethreshold("loose")) == [(2, 2), (2, 3), (2, 2)]
    assert counts_of(town().rethreshold("strict")) == [(1, 1), (1, 2), (1, 1)]
    assert town().rethreshold(np.str_("strict")) == town().rethreshold("strict")
    assert town().rethreshold(0.97).counts.matched_comments == 1


def test_rethresholding_is_recorded_and_can_be_undone():
    assert town().rethreshold(0.9).settings.threshold == 0.9
    assert town().rethreshold("strict").settings.strictness == "strict"
    assert town().rethreshold(0.9).rethreshold("loose").rethreshold("normal") == town()


@pytest.mark.parametrize("strictness", [0.2, 1.5, float("nan"), "tight"])
def test_a_threshold_that_the_stored_scores_cannot_serve_is_refused(strictness):
    with pytest.raises(KpaError, match=r"between 0\.3|loose, normal, strict"):
        town().rethreshold(strictness)


def test_it_prints_as_a_tree_with_sides_apart_and_the_base_named():
    assert str(town()).splitlines() == [
        "3 key points match 4 comments (66.7%). Rows skipped: 1 of 7.",
        "Shares are of 6 comments; a key point's count includes those under it.",
        "Matched comments on each side: 1 positive (16.7%), 3 negative (50.0%).",
        "",
        "Negative",
        "3  50.0%  Traffic is bad",
        "          │ also: Too many cars",
        "2  33.3%  └─ The lights are slow",
        "",
        "Positive",
        "1  16.7%  The parks are lovely",
    ]


def test_a_key_point_cannot_drive_the_terminal():
    summary = summary_of([{"a": {0: 1.0}}], [KeyPoint(0, "\x1b[2Jone\r\ntwo\u202e")])
    assert str(summary).endswith("\ufffd[2Jone two\ufffd")


def test_frames_account_for_every_row():
    matches, unmatched = town().matches_frame(), town().unmatched_frame()
    assert sorted({*matches["row"], *unmatched["row"]}) == list(range(7))
    assert list(unmatched["status"]) == ["unmatched", "unmatched", "skipped"]
    assert list(unmatched["text"])[:1] == ["=1+1"]


def test_the_key_points_frame_reads_like_the_tree():
    frame = town().key_points_frame()
    assert list(frame["id"]) == [1, 2, 0]
    assert str(frame["parent_id"].dtype) == "Int64"
    assert list(frame["subtree_share"]) == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def test_the_users_columns_keep_their_names_when_ours_clash():
    theirs = {name: ["theirs"] * 7 for name in ("Score", "row", "kpa_row")}
    first = replace(town(), columns=theirs).matches_frame().iloc[0]
    assert list(first[["Score", "row", "kpa_row"]]) == ["theirs"] * 3
    assert (first["kpa_score"], first["kpa_kpa_row"]) == (0.99, 0)


def test_a_strictness_is_a_name_or_a_number():
    with pytest.raises(KpaError, match="no strictness None"):
        town().rethreshold(None)


def test_a_comment_keeps_its_nearest_key_point_when_a_very_low_threshold_is_raised():
    scored = summary_of([{"Late": {0: 0.9, 1: 0.4}}, {"Dear": {0: 0.35, 1: 0.4}}], [KeyPoint(0, "A"), KeyPoint(1, "B")])
    low = replace(scored, threshold=0.3, model=replace(scored.model, thresholds={"loose": 0.45, "normal": 0.5}))
    assert [(pair.row, pair.key_point_id) for pair in low.rethreshold("normal").nearest] == [(1, 1)]
