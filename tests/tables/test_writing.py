import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.tables.reading import read_table
from kpa.tables.writing import guard, unguard, write_csv

REFERENCES = ["-A1", "+A1", "@A1", "-e5", "+xfd1048576", "-R1C1", "-$A$1", "+Sheet2!A1"]


def test_a_file_has_the_mark_and_line_ends_that_excel_expects(tmp_path):
    write_csv(tmp_path / "out.csv", ["=id", "text"], [[-1, "Süß, gut"], [None, "=1+1"]])
    assert (tmp_path / "out.csv").read_bytes() == "\ufeff'=id,text\r\n-1,\"Süß, gut\"\r\n,'=1+1\r\n".encode()


@pytest.mark.parametrize(
    "text", ["=1+1", " =A1", "+1-555-0100", "- more buses", "-none", "@SUM(1)", "\tx", *REFERENCES]
)
def test_what_a_spreadsheet_would_run_is_guarded(text):
    assert guard(text) == "'" + text


@pytest.mark.parametrize("text", ["007", "-1", "+2.5", "-1,5", "-3e-4", "-", "-Nx3_ab", "@ann", "'tis", ""])
def test_numbers_ids_and_other_text_are_unchanged(text):
    assert guard(text) == text


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("'=+-@ \t1a", max_size=5))
def test_unguarding_gives_the_text_back(text):
    assert unguard(guard(text)) == text


def test_a_written_file_reads_back(tmp_path):
    texts = ["- more buses", "'=1+1", 'Say "no",\ntwice']
    write_csv(tmp_path / "out.csv", ["id", "text"], list(enumerate(texts)))
    assert list(map(unguard, read_table(tmp_path / "out.csv").columns["text"])) == texts
