from datetime import date, timedelta

import pytest

from kpa.errors import KpaError
from kpa.estimates.groups import MAX_GROUPS, read_compared, read_groups, with_compared_columns
from kpa.frame.settings import Settings
from kpa.tables.table import Table

UNCLEAR = ["01/02/2024", "03/04/2024"]


def days(count):
    return [str(date(2023, 11, 20) + timedelta(day)) for day in range(count)]


def checked(columns, **settings):
    return with_compared_columns(Settings(text_column="text", **settings), Table({"text": [], **columns}))


def test_groups_ignore_case_and_spacing_and_sort_naturally():
    groups = read_groups(["Ward 10", "", "ward 2 ", "Ward 2", "Ward 2"], "ward")
    assert groups.names == ("Ward 2", "Ward 10", "(blank)")
    assert groups.of_row.tolist() == [1, 2, 0, 0, 0]


def test_a_pivot_tables_word_for_a_blank_is_one():
    groups = read_groups(["(Blank)", "(Blank)", "North", ""], "ward")
    assert (groups.names, groups.of_row.tolist()) == (("North", "(blank)"), [1, 1, 0, 1])


@pytest.mark.parametrize(
    "levels",
    [
        "Very poor, Poor, Fair, Good, Very good, Excellent, Don't know",
        "Strongly disagree, Disagree, Somewhat disagree, Neither agree nor disagree, Agree, Strongly agree",
        "Not at all likely, Not very likely, Slightly likely, Somewhat likely, Very likely, Extremely likely",
        "Sehr unzufrieden, Eher unzufrieden, Eher zufrieden, Sehr zufrieden",
        "Poor, Below average, Average, Satisfactory, Good, Great, Amazing",
        "Hate, Dislike, Neutral, Like, Love",
        "Worse, About the same, Better",
        "Amsterdam, Best, Utrecht",
    ],
)
def test_the_words_of_a_scale_sort_from_worst_to_best(levels):
    assert read_groups(sorted(levels.split(", ")), "q").names == tuple(levels.split(", "))


def test_a_column_of_ids_is_no_grouping():
    with pytest.raises(KpaError, match="different values"):
        read_groups(list(map(str, range(MAX_GROUPS + 1))), "id")


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (days(2), ("2023-11-20", "2023-11-21")),
        (days(50), ("2023-11", "2023-12", "2024-01")),
        (days(400), ("2023 Q4", "2024 Q1", "2024 Q2", "2024 Q3", "2024 Q4")),
        (days(1200), ("2023", "2024", "2025", "2026", "2027")),
        (["1/1/2017 0:00", "1/1/2016 0:00"], ("2016", "2017")),
        (["Q1 2025", "Q4 2024", ""], ("2024 Q4", "2025 Q1", "(blank)")),
        (["Feb 2025", "Jan 2025", "Dec 2024"], ("2024-12", "2025-01", "2025-02")),
        (["01/02/2024", "13/03/2024"], ("2024-02", "2024-03")),
        (["01/02/2024", "03/13/2024"], ("2024-01", "2024-03")),
    ],
)
def test_dates_find_their_own_period_and_come_in_order_of_time(values, names):
    groups = read_compared(values, "sent")
    assert (groups.names, groups.note) == (names, "")


def test_a_period_or_an_order_can_be_asked_for():
    assert read_compared(days(50), "sent", "quarter").names == ("2023 Q4", "2024 Q1")
    assert read_compared(UNCLEAR, "sent", "month", "dmy").names == ("2024-02", "2024-04")
    assert read_compared(UNCLEAR, "sent", "month", "mdy").names == ("2024-01", "2024-03")
    assert read_compared(["2024", "2025"], "year", "month").names == ("2024", "2025")
    assert read_compared(days(50), "sent", "none").names == tuple(days(50))


@pytest.mark.parametrize("values", [UNCLEAR, ["13/01/2024", "02/13/2024"]], ids=["either", "both"])
def test_day_or_month_first_is_never_guessed(values, caplog):
    assert set(read_compared(values, "sent").names) == set(values)
    checked({"sent": values}, compare_by="sent")
    assert "--date-order" in caplog.text
    with pytest.raises(KpaError, match=r"such as \d\d/\d\d/2024.*--date-order"):
        read_compared(values, "sent", "month")


def test_the_order_is_not_asked_for_where_it_changes_nothing():
    assert read_compared([*UNCLEAR, "05/06/2025"], "sent", "year").names == ("2024", "2025")


def test_bare_numbers_are_dates_only_when_a_period_is_asked_for():
    values = ["1651071094558", "1654041600", "20220704"]
    assert not read_compared(values, "id").periods
    assert read_compared(values, "sent", "month").names == ("2022-04", "2022-06", "2022-07")
    assert not read_compared([*map(str, range(2000, 2020)), "2600"], "postcode").periods


def test_a_cell_that_is_no_date_keeps_its_group_and_is_noted():
    groups = read_compared(["2024-02-31", *days(20)], "sent")
    assert groups.names == ("2023-11", "2023-12", "2024-02-31")
    assert set(groups.times) == {"2023-11", "2023-12"}
    assert "no date in 1 of its cells, such as '2024-02-31'" in groups.note


def test_one_column_stays_a_string_and_several_get_their_real_names():
    columns = {"Ward": ["a"], "Age": ["b"]}
    assert checked(columns, compare_by=["ward", "WARD"]).compare_by == "Ward"
    assert checked(columns, compare_by=["age", "ward"]).compare_by == ("Age", "Ward")
    assert checked(columns).compare_by is None


def test_what_the_whole_file_shows_of_its_dates_is_settled_for_its_parts():
    settings = checked({"sent": [*UNCLEAR, "13/03/2024"]}, compare_by="sent")
    assert (settings.period, settings.date_order) == ("month", "dmy")


def test_a_column_that_fails_a_period_is_named_with_a_cell_that_is_no_date():
    with pytest.raises(KpaError, match="Column 'sent' is not read as dates: it has 'soon'"):
        checked({"sent": ["", "2024-03-15", "3/15/24", "soon"]}, compare_by="sent", period="month")
    for column, cell, cause in ("version", "2025-01-01", "taken for versions"), ("sent", "", "'sent' is empty"):
        with pytest.raises(KpaError, match=cause):
            checked({column: [cell]}, compare_by=column, period="month")
    with pytest.raises(KpaError, match="Name one with --compare-by"):
        checked({}, period="month")


def test_a_period_needs_dates_and_the_comments_are_no_groups():
    with pytest.raises(KpaError, match="needs a column of dates"):
        checked({"ward": ["a"]}, compare_by="ward", period="month")
    with pytest.raises(KpaError, match="holds the comments"):
        checked({}, compare_by="text")


def test_one_vague_date_is_left_out_and_does_not_coarsen_the_trend():
    groups = read_compared([*days(50), "2023"], "sent")
    assert sorted(groups.times) == ["2023-11", "2023-12", "2024-01"] and "'2023'" in groups.note


def test_the_dates_are_settled_beside_other_columns_unless_that_would_make_dates_of_those():
    columns = {
        "sent": [*UNCLEAR, "13/03/2024"],
        "by": ["post", "web", "web"],
        "id": ["20240101", "20240102", "20240103"],
    }
    found = [checked(columns, compare_by=("sent", other)) for other in ("by", "id")]
    assert [(settings.period, settings.date_order) for settings in found] == [("month", "dmy"), ("auto", "dmy")]


@pytest.mark.parametrize("names", [("-10", "-2", "-1", "0", "+1", "2", "none"), ("1.2", "1.9", "1.10", "2.0")])
def test_signed_numbers_and_versions_come_in_order(names):
    assert read_groups(names[::-1], "group").names == names


@pytest.mark.parametrize(
    "names",
    [
        ("<6 months", "6-12 months", "1-2 years", "3-5 years", "10+ years"),
        ("Less than a year", "1 to 5 years", "More than 5 years"),
        ("Under 18", "18-24", "25-64", "Over 64", "Prefer not to say"),
        ("1 - Yearly", "2 - Once a month", "3 - Weekly", "4 - Daily"),
        ("18-24 years", "25-64 years", "65+"),
        ("1 year", "2-5", "6 or more years"),
        ("1 day", "2 days", "3 weeks", "6 months"),
        ("Less than an hour", "1-4 hours", "12 hours", "A day", "A week"),
        ("10 minutes", "20-30 minutes", "31+"),
        ("Up to £500", "£500-£999", "£1,000-£9,999", "£10,000+"),
    ],
)
def test_bands_come_in_order(names):
    assert read_groups(names[::-1], "group").names == names


def test_a_period_that_is_asked_for_settles_excels_months_and_years_with_a_gap():
    assert not read_compared(["Feb-25", "Dec-24"], "sent").periods
    assert list(read_compared(["Feb-25", "Dec-24"], "sent", "month").names) == ["2024-12", "2025-02"]
    assert sorted(read_compared(["2024", "2025"] * 10 + ["unknown"], "year", "year").times) == ["2024", "2025"]
