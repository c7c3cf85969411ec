from dataclasses import replace

import pytest
from scipy import stats

from kpa.estimates.changes import first_to_last, since_earlier_wave
from kpa.estimates.comparison import compare
from kpa.estimates.groups import groups_of
from kpa.frame.records import KeyPoint
from kpa.report.charts import comparison_of
from tests.handmade import second_wave, summary_of


def shares(summary):
    return {id_: (change.earlier, change.later) for id_, change in since_earlier_wave(summary).items()}


def with_wave(summary, **changes):
    return replace(summary, earlier_wave=replace(summary.earlier_wave, **changes))


def test_subtrees_are_compared_under_todays_tree_without_new_points():
    assert shares(second_wave()) == {0: (0.1, 0.4), 1: (0.05, 0.1), 3: (0.3, 0.05)}


def test_changes_are_tested_and_corrected_as_groups_are():
    def fisher(then, now):
        table = [[then, 100 - then], [now, 100 - now]]
        return 2 * min(stats.fisher_exact(table, alternative=side).pvalue for side in ("less", "greater"))

    changes = since_earlier_wave(second_wave()).values()
    expected = stats.false_discovery_control([fisher(10, 40), fisher(5, 10), fisher(30, 5)])
    assert [change.adjusted_p_value for change in changes] == pytest.approx(expected)
    assert [change.direction for change in changes] == ["rose", "", "fell"]


def test_the_earlier_waves_weights_apply_to_its_shares_and_its_size():
    change = since_earlier_wave(with_wave(second_wave(), weights=(0.0,) * 5 + (1.0,) * 94 + (906.0,)))[0]
    assert (change.earlier, change.direction) == (0.005, "")


def test_a_recounted_point_takes_those_above_it_out_of_the_comparison():
    rows = {code: rows for code, rows in second_wave().earlier_wave.rows.items() if code != "K2"}
    assert list(shares(with_wave(second_wave(), rows=rows))) == [3]


def test_another_threshold_gives_no_changes_and_says_why():
    strict = second_wave().rethreshold("strict")
    assert not shares(strict)
    assert "counted at the threshold 0.5 and this one at 0.8" in str(strict)
    assert "counted at the threshold 0.5" in strict._repr_html_()
    assert shares(strict.rethreshold("normal"))


def test_the_terminal_shows_changes_tags_and_descriptions():
    assert str(second_wave()).splitlines()[4:] == [
        " 50  50.0%   +30.0 rose  Parking [theme]",
        "                         │ Anything about parking",
        " 10  10.0%    +5.0       ├─ Parking is dear",
        " 10  10.0%               └─ The machines are broken [new]",
        "  5   5.0%   -25.0 fell  Buses are late",
    ]


def test_a_trend_runs_from_the_first_period_to_the_last():
    months = ["Jan 2025"] * 30 + ["Dec 2024"] * 30 + ["Nov 2024"] * 30 + [""] * 5
    rows = [{"text": {0: float(row < 33)}} for row in range(95)]
    summary = summary_of(rows, [KeyPoint(0, "a")], {"sent": months}, compare_by="sent")
    (groups,) = groups_of(summary)
    (change,) = first_to_last(compare(summary, groups), groups.times).values()
    assert (change.earlier, change.later, change.direction) == (0, 1, "rose")


@pytest.mark.parametrize(("matched", "is_noted"), [(94, True), (62, False), (20, False)])
def test_a_rise_in_the_comments_that_match_nothing_gets_a_note(matched, is_noted):
    summary = with_wave(second_wave(), rows={"K1": tuple(range(matched))}).rethreshold("normal")
    assert ("45% of these comments match no key point, against" in " ".join(summary.notes)) == is_noted
    assert "match no key point, against" not in " ".join(summary.rethreshold("strict").notes)


@pytest.mark.parametrize("stray", ["2025-03-01", "1970-01-01", ""])
def test_one_stray_date_changes_neither_the_trend_nor_its_axis(stray):
    def drawn(strays):
        rows = [{"text": {0: float(row % 100 < (10, 35)[row // 100])}} for row in range(200)]
        columns = {"sent": ["2025-01-05"] * 100 + ["2025-02-05"] * 100 + strays}
        rows += [{"text": {0: 1.0}}] * len(strays)
        summary = summary_of(rows, [KeyPoint(0, "a")], columns, compare_by="sent", period="month")
        found = comparison_of(summary, *groups_of(summary))
        return found.leading[0].change, found.axis, found.timeline

    assert drawn([stray]) == drawn([]) and drawn([])[0].direction == "rose"


@pytest.mark.parametrize("crowded", ["2025-01-05", ""])
def test_small_periods_beside_a_large_group_keep_their_trend(crowded):
    sent = [crowded] * 200 + [f"2025-0{month}-05" for month in range(2, 8) for _ in range(25)]
    rows = [{"text": {0: float(row % 10 == 0 or row >= 325)}} for row in range(350)]
    summary = summary_of(rows, [KeyPoint(0, "a")], {"sent": sent}, compare_by="sent")
    found = comparison_of(summary, *groups_of(summary))
    assert (found.leading[0].direction, found.axis, list(found.timeline)[-1]) == ("rose", 1, "2025-07")
