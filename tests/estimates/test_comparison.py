import pytest
from scipy import stats

from kpa.errors import KpaError
from kpa.estimates import comparison
from kpa.estimates.groups import groups_of
from kpa.frame.records import KeyPoint
from tests.handmade import summary_of, town


def compare(summary):
    return comparison.compare(summary, *groups_of(summary))


def survey(hits_and_sizes, weights=None):
    """One key point, which the first `hits` comments of each group match."""
    rows = [{"text": {0: float(row < hits)}} for hits, size in hits_and_sizes for row in range(size)]
    groups = [str(group) for group, (_, size) in enumerate(hits_and_sizes) for _ in range(size)]
    columns = {"group": groups, "weight": list(map(str, weights or [1] * len(rows)))}
    return summary_of(rows, [KeyPoint(0, "point")], columns, compare_by="group", weight_column="weight")


def test_a_share_is_of_the_groups_comments_and_counts_the_subtree():
    frame = town(compare_by="YEAR").comparison_frame().query("key_point_id == 1")
    assert frame[["group", "subtree_comments", "base", "share"]].to_numpy().tolist() == [
        ["2024", 2, 2, 1.0],
        ["2025", 1, 4, 0.25],
    ]


@pytest.mark.parametrize("hits", [0, 7, 40])
def test_intervals_and_tests_equal_scipys(hits):
    first = compare(survey([(hits, 40), (20, 50), (5, 10)]))[0]
    table = [[hits, 40 - hits], [25, 35]]
    tails = [stats.fisher_exact(table, alternative=side).pvalue for side in ("less", "greater")]
    assert (first.low, first.high) == pytest.approx(stats.binomtest(hits, 40).proportion_ci(method="wilson"))
    assert first.p_value == pytest.approx(2 * min(tails))


def test_a_clear_difference_is_marked_both_ways():
    assert [share.difference for share in compare(survey([(40, 100), (10, 100)]))] == ["higher", "lower"]


def test_a_difference_that_many_tests_would_give_by_chance_is_not_marked():
    first = compare(survey([(30, 100)] + [(20, 100)] * 19))[0]
    assert first.p_value < 0.05 < first.adjusted_p_value
    assert not first.difference


@pytest.mark.parametrize(
    ("groups", "lines"),
    [
        ([(11, 100), (10, 100)], []),
        ([(10, 100), (40, 100)], ["  point: 40.0% in 1, against 10.0%"]),
        ([(40, 100)] * 5 + [(15, 100)], ["  point: 15.0% in 5, against 40.0%"]),
    ],
)
def test_the_terminal_says_where_groups_differ(groups, lines):
    verdict, *shown = str(survey(groups)).split("\n\n")[-1].splitlines()
    assert verdict.startswith("By group, these differ" if lines else "By group, no group differs")
    assert shown == lines


def test_the_terminal_shows_only_the_surest_of_many_differences():
    _, first, *others, last = str(survey([(100, 100)] + [(80, 100), (20, 100)] * 5)).split("\n\n")[-1].splitlines()
    assert (first, len(others), last) == ("  point: 100.0% in 0, against 50.0%", 7, "  and 3 more")


def test_a_lone_group_differs_from_nothing():
    (share,) = compare(survey([(3, 10)]))
    assert (share.p_value, share.difference) == (1, "")
    assert "By group" not in str(survey([(3, 10)]))


def test_weights_change_shares_but_not_counts():
    summary = town(weight_column="weight")
    traffic = summary.key_points_frame().iloc[0]
    assert (traffic["subtree_comments"], traffic["subtree_share"]) == (3, 5 / 8)
    assert "Shares are of 6 comments, weighted by weight" in str(summary)


def test_unequal_weights_lower_the_effective_base():
    first = compare(survey([(1, 4), (1, 4)], [3, 1, 1, 1] * 2))[0]
    assert (first.share, first.base, first.effective_base) == (0.5, 4, 3)


@pytest.mark.parametrize("scale", [5000, 1e200, 1e-200])
def test_the_scale_of_weights_does_not_matter(scale):
    plain, scaled = (compare(survey([(4, 10), (1, 10)], [weight] * 20))[0] for weight in (1, scale))
    assert (scaled.low, scaled.high, scaled.p_value) == pytest.approx((plain.low, plain.high, plain.p_value))


def test_each_column_is_compared_as_if_it_were_the_only_one():
    both = town(compare_by=("year", "weight")).comparison_frame()
    for column in ("year", "weight"):
        alone = town(compare_by=column).comparison_frame()
        assert both[both["column"] == column].reset_index(drop=True).equals(alone)


def test_a_comparison_needs_groups():
    with pytest.raises(KpaError, match="--compare-by"):
        town().comparison_frame()
