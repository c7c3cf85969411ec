import numpy as np
import pandas as pd
import pytest

from kpa.tables.objects import table_of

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
