"""Keywords of another type than they take."""

from enum import Enum

import numpy as np
import pandas as pd
import pytest

import kpa
from kpa.frame.supplied import read_frame
from kpa.pipeline.options import settings_of

TABLE = {"comment": ["More buses, please"], "area": ["North"], "age": ["30"]}


@pytest.mark.parametrize("name", ["split_by", "side_column", "weight_column", "coded_column", "topic", "model"])
def test_a_list_for_one_string_is_refused(name):
    with pytest.raises(kpa.KpaError, match=f"{name} takes one string"):
        kpa.summarize(TABLE, **{name: ["area", "age"]})


def test_compare_by_takes_the_names_of_columns_and_not_their_cells():
    table = pd.DataFrame(TABLE)
    with pytest.raises(kpa.KpaError, match="compare_by takes column names"):
        kpa.summarize(table["comment"], compare_by=table["area"])
    for names in table.columns[1:], pd.Series(["area", "age"]):
        assert settings_of({"compare_by": names}).compared_columns == ("area", "age")


def test_a_number_stands_for_its_digits():
    settings = settings_of({"weight_column": 2025, "compare_by": 2024, "title": 2026})
    assert (settings.weight_column, settings.compared_columns, settings.title) == ("2025", ("2024",), "2026")


def test_an_array_of_one_string_and_a_member_of_an_enum_are_strings():
    level = Enum("Level", {"STRICT": "strict"}, type=str).STRICT
    settings = settings_of({"topic": np.array(["Buses"], object), "strictness": level})
    assert (settings.topic, settings.strictness) == ("Buses", "strict")


def test_a_number_of_key_points_is_refused():
    with pytest.raises(kpa.KpaError, match="use max_key_points"):
        kpa.summarize(TABLE, key_points=10)


def test_what_a_dict_of_key_points_loses_is_said(caplog):
    assert [point.text for point in read_frame({"Bugs": ["Crashes"]}).key_points] == ["Bugs"]
    assert "Only the keys" in caplog.text
