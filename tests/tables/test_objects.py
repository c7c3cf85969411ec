import datasets
import numpy as np
import pandas as pd
import pytest

from kpa.errors import KpaError
from kpa.frame.supplied import read_frame
from kpa.tables.objects import table_of
from kpa.tables.reading import read_table

TEXTS = ["More trees\r\nplease", "Fewer cars"]
FRAME = pd.DataFrame({"id": [1, 2], "comment": TEXTS})


@pytest.mark.parametrize("rows", [FRAME.to_dict("records"), FRAME.to_records(index=False), [*FRAME.itertuples(False)]])
def test_records_give_their_columns(rows):
    assert table_of(rows).columns == {"id": ["1", "2"], "comment": TEXTS}


def test_a_missing_value_in_a_record_is_empty():
    assert table_of([{"day": pd.NaT}, None, {"comment": "a"}]).columns == {"day": [""] * 3, "comment": ["", "", "a"]}


@pytest.mark.parametrize("rows", [TEXTS, np.array(TEXTS), np.array(TEXTS)[:, None], [*zip(TEXTS)], pd.Series(TEXTS)])
def test_texts_and_rows_of_one_cell_are_one_column(rows):
    assert table_of(rows).columns == {"text": TEXTS}


def test_rows_with_no_names_give_numbered_columns():
    assert table_of(FRAME.to_numpy()).columns == {"column 1": ["1", "2"], "column 2": TEXTS}


DATASET = datasets.Dataset.from_pandas(FRAME)
STREAM = DATASET.to_iterable_dataset().map(dict)


@pytest.mark.parametrize("data", [FRAME.to_dict(), datasets.DatasetDict(train=DATASET), STREAM])
def test_other_shapes_of_a_table_give_the_same_columns(data):
    assert table_of(data).columns == {"id": ["1", "2"], "comment": TEXTS}


def test_typed_values_are_spelt_as_people_know_them():
    typed = {"day": np.array(["2026-05-01", "NaT"], "datetime64[ns]"), "town": pd.Categorical(["Leeds", None])}
    assert table_of(typed).columns == {"day": ["2026-05-01", ""], "town": ["Leeds", ""]}


def test_what_would_be_read_as_the_wrong_text_is_refused(tmp_path):
    with pytest.raises(KpaError, match="the splits 'train', 'test'"):
        table_of(datasets.DatasetDict(train=DATASET, test=DATASET))
    FRAME.to_csv(tmp_path / "survey.csv")
    with (tmp_path / "survey.csv").open() as file, pytest.raises(KpaError, match="Give its path"):
        table_of(file)


def test_a_list_in_a_frames_cell_is_several_values():
    frame = read_frame(pd.DataFrame({"text": TEXTS, "examples": [["Plant oaks", "More shade"], []]}))
    assert [point.examples for point in frame.key_points] == [("Plant oaks", "More shade"), ()]


def test_a_summarys_table_of_key_points_is_said_to_lack_the_rest(caplog):
    read_frame(pd.DataFrame({"text": TEXTS, "counted_as": TEXTS}))
    assert "what a review taught" in caplog.text


@pytest.mark.parametrize("name", ["text", "statement", "description", "theme", None])
@pytest.mark.parametrize("codes", [["K2", "K1"], ["TREE", "CAR"]])
def test_a_frame_keeps_the_codes_in_its_index(name, codes):
    column = pd.Series(["Trees", "Cars"], pd.Index(codes, name="code"), name=name)
    for source in column, column.to_frame(), column.to_frame("text").assign(description="Any"):
        assert {point.code: point.text for point in read_frame(source).key_points} == column.to_dict()


def test_an_index_that_identifies_nothing_is_no_part_of_a_frame():
    for index in pd.Index([1, 1], name="id"), pd.MultiIndex.from_arrays([["a", "a"], [1, 2]], names=["topic", "id"]):
        assert [point.text for point in read_frame(pd.Series(["Trees", "Cars"], index)).key_points] == ["Trees", "Cars"]


def test_a_frame_keeps_the_parents_that_its_index_names():
    table = pd.DataFrame({"id": [1, 0], "text": ["Trees", "Oaks"], "parent_id": [None, 1]})
    for indexed in table.set_index("id"), table.set_index("id", drop=False):
        assert [(p.text, p.parent_id) for p in read_frame(indexed).key_points] == [("Trees", None), ("Oaks", 0)]


@pytest.mark.parametrize("missing", [pd.NA, np.float32("nan"), np.nan, None])
def test_a_missing_value_outside_a_series_is_empty(missing):
    assert table_of({"grade": [np.float32(3), missing]}).columns == {"grade": ["3", ""]}


@pytest.mark.parametrize(("name", "question"), [("What went wrong?", "What went wrong?"), ("q7", None), (0, None)])
def test_a_series_that_is_named_by_a_question_answers_it(name, question):
    assert table_of(pd.Series(TEXTS, name=name)).question("text") == question


def test_columns_with_other_indexes_are_joined_by_position_with_a_warning(caplog):
    table_of({"comment": FRAME["comment"], "id": FRAME["id"], "weight": [1, 2]})
    for index in [0, np.nan], pd.array([0, None], "Int64"):
        table_of(dict(FRAME.set_axis(index).items()))
    assert not caplog.text
    assert table_of({"comment": FRAME["comment"], "id": FRAME["id"][::-1]}).columns["id"] == ["2", "1"]
    assert "the index of 'id' is not that of 'comment'" in caplog.text


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "points.csv").write_text("text\nMore trees\n")
    assert read_table("~/points.csv").columns == {"text": ["More trees"]}
    assert [point.text for point in read_frame("~/points.csv").key_points] == ["More trees"]
