from dataclasses import replace

import openpyxl
import pytest

from kpa.frame.records import THEME, KeyPoint
from kpa.report import sheets, workbook
from tests.handmade import second_wave, summary_of, town


@pytest.fixture
def book_of(tmp_path):
    def book_of(summary):
        workbook.write(summary, tmp_path / "summary.xlsx")
        assert [file.name for file in tmp_path.iterdir()] == ["summary.xlsx"]
        return openpyxl.load_workbook(tmp_path / "summary.xlsx")

    return book_of


def test_the_first_sheet_is_the_key_points_table_with_finer_points_indented(book_of):
    book, table = book_of(town(compare_by="year")), sheets.key_points(town())
    assert book.sheetnames == ["Key points", "Comparison", "Coded rows", "Results", "Notes"]
    header, *rows = book["Key points"].values
    assert list(header) == table.header
    for found, expected in zip(rows, table.rows, strict=True):
        assert list(found) == pytest.approx([None if cell == "" else cell for cell in expected])
    columns = {column[0].value: column[1:] for column in book["Key points"].columns}
    assert [cell.alignment.indent for cell in columns["text"]] == [0, 2, 0]
    assert columns["subtree_share"][0].number_format == "0.0%"


def test_the_results_are_one_table_with_a_column_for_each_group(book_of):
    rows = [{"a": {1: 0.9}}] * 20 + [{"b": {}}] * 29 + [{"c": {0: 0.9}}]
    key_points = [KeyPoint(0, "Buses", kind=THEME), KeyPoint(1, "Buses are late", side="negative", parent_id=0)]
    book = book_of(summary_of(rows, key_points, {"town": ["N"] * 25 + ["S"] * 25}, compare_by="town", title="=Buses"))
    assert list(book["Results"].values) == [
        ("Code", "Key point", "Side or kind", "Comments", "Share (n = 50)", "town: N (n = 25)", "town: S (n = 25)"),
        ("K1", "Buses", "theme", 21, 0.42, 0.8, 0.04),
        ("K2", "Buses are late", "negative", 20, 0.4, 0.8, 0),
    ]
    assert [cell.number_format for cell in book["Results"][2][4:]] == ["0.0%_▲", '0.0%"▲"', '0.0%"▼"']
    assert (book["Notes"]["A1"].value, book["Notes"]["A1"].data_type) == ("=Buses", "s")


def test_the_results_give_the_change_since_an_earlier_wave(book_of):
    *_, earlier, change = book_of(second_wave())["Results"].columns
    assert [cell.value for cell in earlier] == ["Earlier wave", 0.1, 0.05, None, 0.3]
    assert [cell.value for cell in change] == pytest.approx(["Change", 0.3, 0.05, None, -0.25])
    assert ['"▲"' in cell.number_format for cell in change[1:]] == [True, False, False, False]
    assert change[-1].number_format == '0.0%"▼"'


def test_the_coded_rows_are_those_of_the_frame(book_of):
    header, *rows = book_of(town())["Coded rows"].values
    frame = town().coded_frame()
    assert list(header) == list(frame.columns)
    assert [list(row[-3:]) for row in rows] == frame.iloc[:, -3:].to_numpy().tolist()
    assert rows[0][:3] == ("007", 2024, 3)


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "007", "1.50", "http://example.org", "<r>a</r>", " a\n", "#N/A"])
def test_text_stays_text(book_of, text):
    book = book_of(summary_of([{text: {0: 1}}], [KeyPoint(0, text)], {text: [text]}))
    for name, times in (("Key points", 1), ("Results", 1), ("Coded rows", 3)):
        cells = [cell for row in book[name] for cell in row if cell.value == text]
        assert len(cells) >= times
        assert all(cell.data_type == "s" and not cell.hyperlink for cell in cells)


def test_characters_that_xml_forbids_leave_the_file_readable(book_of):
    text = "a\x01\ufffe\ud83d"
    assert book_of(summary_of([{text: {0: 1}}], [KeyPoint(0, text)], {text: [text]}))["Coded rows"]["E2"].value == 1


def test_what_passes_excels_limits_is_said(book_of, monkeypatch, caplog):
    monkeypatch.setattr(workbook, "MAX_ROWS", 5)
    summary = replace(town(), texts=("x" * 40_000, *town().texts[1:]))
    book = book_of(summary)
    notes = " ".join(line for (line,) in book["Notes"].values)
    assert book["Coded rows"].max_row == 5
    for loss in ("lacks its last 3 rows", "1 of the cells in Coded rows are cut"):
        assert loss in notes and loss in caplog.text


def test_columns_beyond_excels_last_are_said(book_of, monkeypatch, caplog):
    monkeypatch.setattr(workbook, "MAX_COLUMNS", 30)
    summary = summary_of([{"a": {0: 1}}], [KeyPoint(0, "a")], {f"c{n}": [""] for n in range(workbook.MAX_COLUMNS)})
    assert book_of(summary)["Coded rows"].max_column == workbook.MAX_COLUMNS
    assert "lacks its last 4 columns" in caplog.text


def test_the_same_summary_gives_the_same_bytes(tmp_path):
    for name in "ab":
        workbook.write(town(), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_an_analysts_column_gets_no_format_from_the_end_of_its_name(book_of):
    point = KeyPoint(0, "a", own_columns=(("Workflow", "3"), ("Database", "4")))
    columns = book_of(summary_of([{"a": {0: 0.9}}], [point]))["Key points"].iter_cols(max_row=2)
    formats = {head.value: cell.number_format for head, cell in columns}
    assert [formats[name] for name in ("Workflow", "Database", "subtree_share")] == ["General", "General", "0.0%"]
