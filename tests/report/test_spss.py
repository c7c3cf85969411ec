import pyreadstat

from kpa.frame.records import KeyPoint
from kpa.report import spss
from tests.handmade import summary_of, town


def written(summary, folder):
    spss.write(summary, folder / "coded.sav")
    return pyreadstat.read_sav(folder / "coded.sav")


def test_each_code_is_a_variable_labelled_with_its_key_point(tmp_path):
    frame, about = written(town(weight_column="weight"), tmp_path)
    assert list(frame["K2"].fillna(-1)) == [1, 1, 1, 0, 0, 0, -1]  # the last row is skipped
    assert about.column_names_to_labels["K2"] == "Traffic is bad"
    assert about.variable_value_labels["K2"] == {0: "Not mentioned", 1: "Mentioned"}
    assert list(frame["text"]) == list(town().texts)
    assert list(frame.iloc[0, :3]) == ["007", 2024, 3]


def test_a_name_that_spss_refuses_becomes_the_label(tmp_path):
    theirs = ["Council District", "council-district", "by", "?", "Größe", "年齢", "é" * 40]
    summary = summary_of([{"a": {0: 1}}], [KeyPoint(0, "é" * 200, code="1.2")], {name: [""] for name in theirs})
    frame, about = written(summary, tmp_path)
    assert list(frame.columns[:7]) == ["Council_District", "council_district_2", "by_2", "v", "Größe", "年齢", "é" * 28]
    assert about.column_labels[:7] == theirs
    assert about.column_names_to_labels["v1_2"] == "é" * 127


def test_long_texts_come_through_up_to_the_limit_which_is_said(tmp_path, caplog):
    summary = summary_of([{"é" * 20_000: {}}, {"\ud83d b": {}}], [], {"text 2": ["x" * 900, ""], "n": ["", "1"]})
    frame, _ = written(summary, tmp_path)
    assert list(frame["text"]) == ["é" * 16_383, "? b"]
    assert list(frame["text_2"]) == ["x" * 900, ""]
    assert "1 of the cells are cut" in caplog.text
