from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.estimates.dates import Moment, read_date, without_time
from kpa.estimates.groups import read_compared

SPELLINGS = [
    *("2024-03-15", "2024/3/15", "2024-03-15T23:59:59.123Z", "2024-03-15 08:00:00+05:30", "2024年3月15日"),
    *("15/03/2024 9:05 PM", "15.3.2024", "15.03.24", "15-Mar-24", "15th March 2024", "March 15, 2024 at 3:45 PM (GMT)"),
    *("Fri Mar 15 07:51:34 PDT 2024", "Fri, 15 Mar 2024 10:00:00 -0700", "Fri 2024-03-15", "Fri 2024.03.15"),
    *("2024/03/15 3:45:12 PM GMT+1", "2024/03/15 3:45:12\u202fPM GMT+5:30", "2024/03/15 3:45:12 AM GMT-5"),
    *("２０２４年３月１５日", "２０２４／３／１５　９：０５", "2024/03/15(金)", "2024年3月15日（金） 9:05"),
    *("2024년 3월 15일", "2024. 3. 15. (금)"),
]


@pytest.mark.parametrize("cell", SPELLINGS)
def test_a_date_is_read_as_exports_spell_it(cell):
    assert read_date(without_time(cell), "dmy") == Moment(date(2024, 3, 15))


@pytest.mark.parametrize("cell", ["Mon 03/02/2025", "Monday, 03.02.2025 10:00", "3-2-25 Mon"])
def test_a_word_beside_three_numbers_leaves_their_order_to_the_column(cell):
    days = [read_date(without_time(cell), order) for order in ("dmy", "mdy")]
    assert days == [Moment(date(2025, 2, 3)), Moment(date(2025, 3, 2))]


@pytest.mark.parametrize("cell", ["May", "Ward 12", "18-24", "1.2.10", "4/10", "15 March", "2024-13-01", "12:30"])
def test_other_values_are_no_dates(cell):
    assert read_date(without_time(cell), "dmy") is None


@pytest.mark.parametrize("period", ["auto", "month"])
@pytest.mark.parametrize(
    ("column", "groups"), [("App version", 3), ("appVersion", 3), ("Build", 3), ("Version date", 2), ("conversion", 2)]
)
def test_versions_are_told_from_dates_by_their_columns_name(column, groups, period):
    assert len(read_compared(["2026.8.1", "2026.8.2", "2026.9.1"], column, period).names) == groups


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0123/-.: ,TQ", "2024", "99999999999", "Mar", "PM", "²", "٣"]), max_size=9))
def test_no_cell_makes_the_reading_fail(pieces):
    found = read_date(without_time("".join(pieces)), "mdy")
    assert found is None or isinstance(found.start, date)
