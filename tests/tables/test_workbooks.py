import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from kpa.errors import KpaError
from kpa.tables.cells import is_error_cell
from kpa.tables.reading import read_table

# Model-written workbooks, as LibreOffice saves them. `library` has a codebook, the answers and a hidden sheet.
SAVED = Path(__file__).parent / "workbooks"
COMMENTS = ["More e-books, please.", "The café is too small.", "Open later on Fridays.", "The wifi is slow."]
ANSWERS = [["id", "Q2"], *enumerate(COMMENTS)]


@pytest.fixture
def save(tmp_path):
    def save(merges=(), **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for cells in merges:
            sheet.merge_cells(cells)
        book.remove(book.worksheets[0])
        book.save(tmp_path / "in.xlsx")
        return tmp_path / "in.xlsx"

    return save


def rewrite(path, edit):
    with ZipFile(path) as archive:
        parts = {name: edit(name, archive.read(name)) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


@pytest.mark.parametrize("name", ["library.xls", "library.ods"])
def test_other_formats_read_as_xlsx_does(name):
    assert read_table(SAVED / name).columns == {
        "branch": ["North", "North", "South", "South"],
        "day": ["2025-03-01"] * 4,
        "stars": ["1", "2", "3.5", ""],
        "Q2": COMMENTS,
    }


@pytest.mark.parametrize("name", ["errors.xls", "errors.ods"])
def test_other_formats_keep_their_error_cells_even_in_the_last_row(name):
    assert read_table(SAVED / name).columns == {
        "id": ["1", "2", "#N/A", "4", ""],
        "comment": [COMMENTS[0], "#DIV/0!", "#N/A", COMMENTS[1], "#DIV/0!"],
    }


OTHER_SHEETS = {
    "a codebook": [["name", "Comment"], ["id", "Who it was"], ["Q2", "What would you change?"], *[["Q9", "No"]] * 9],
    "figures": [["id", "age"], *enumerate(range(50))],
    "a few notes": [["The survey ran in March."], ["It was sent to all members."]],
}


@pytest.mark.parametrize("hint", [None, "Q2"])
@pytest.mark.parametrize("other", OTHER_SHEETS)
def test_the_sheet_of_answers_is_read_and_the_others_are_named(save, caplog, other, hint):
    assert read_table(save(Other=OTHER_SHEETS[other], Data=ANSWERS), text_column=hint).columns["Q2"] == COMMENTS
    assert "not 'Other'" in caplog.text


def test_a_column_of_comments_outweighs_a_somewhat_longer_sheet(save):
    labels = [["variable", "label"], *([f"q{n}", f"How good is service {n}"] for n in range(20))]
    assert list(read_table(save(Labels=labels, Data=[["id", "comment"], *ANSWERS[1:]])).columns) == ["id", "comment"]


@pytest.mark.parametrize("sheet", ["wave  2", "2", 2])
def test_a_sheet_is_chosen_by_its_name_or_number(save, caplog, sheet):
    assert read_table(save(Data=ANSWERS, **{"Wave 2": ANSWERS[:3]}), sheet=sheet).columns["Q2"] == COMMENTS[:2]
    assert not caplog.text


def test_a_sheet_that_is_not_there_is_refused(save):
    with pytest.raises(KpaError, match=r"no sheet 'x'.*'Data'"):
        read_table(save(Data=ANSWERS), sheet="x")
    with pytest.raises(KpaError, match="Leave out --sheet"):
        read_table(__file__, sheet="x")


def test_a_merged_group_is_on_each_of_its_rows_and_a_merged_comment_on_one(save):
    rows = [["id", "branch", "comment"], *([n, "NS"[n // 2], comment] for n, comment in enumerate(COMMENTS))]
    columns = read_table(save(["B2:B3", "B4:B5", "C4:C5"], Data=rows)).columns
    assert (columns["branch"], columns["comment"]) == (list("NNSS"), [*COMMENTS[:3], ""])


def test_names_merged_over_two_rows_make_one_header(save):
    rows = [["id", "Ratings", "", "Q2"], ["", "speed", "price", ""], *([n, 1, 2, text] for n, text in ANSWERS[1:])]
    columns = read_table(save(["A1:A2", "B1:C1", "D1:D2"], Data=rows)).columns
    assert (list(columns), columns["Q2"]) == (["id", "speed", "price", "Q2"], COMMENTS)


def test_error_cells_are_told_from_comments(save):
    errors, texts = ["#NAME?", "#REF!", "#DIV/0!", "#N/A", "#¿NOMBRE?", "Err:509"], ["#FAIL!", "#1", "N/A", "#REF! why"]
    cells = read_table(save(Data=[[cell] for cell in ["comment", *errors, *texts]])).columns["comment"]
    assert list(filter(is_error_cell, cells)) == errors


def test_escapes_become_their_characters(save):
    path = save(Data=[["Your_x0020_view"], ["Fine_x0021_ _xD83D__xDE00_ _x12_"]])
    assert read_table(path).columns == {"Your view": ["Fine! 😀 _x12_"]}


def test_a_strict_workbook_reads_like_the_usual_kind(save):
    def strict(name, part):
        usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
        return re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", part)

    assert read_table(rewrite(save(Data=[*ANSWERS, [4, "#REF!"]]), strict)).columns["Q2"] == [*COMMENTS, "#REF!"]


def test_styles_that_break_the_standard_do_not_stop_the_reading(save):
    path = rewrite(save(Data=ANSWERS), lambda name, part: part.replace(b'"gray125"', b'"grey"'))
    assert read_table(path).columns["Q2"] == COMMENTS


def test_a_web_page_saved_as_a_workbook_reads_as_its_table(tmp_path):
    (tmp_path / "in.xls").write_text("""<html><style>td {color: red}</style><body>
        <table><tr><td><table><tr><td colspan=3>Survey</td></tr></table></td></tr></table>
        <TABLE><tr><th>branch<th>id<th>comment
        <tr><td rowspan="2">North<td>007<td>Tea &amp; <b>cake</b>,
            please<br>&lt;3
        <tr><td>008</td><td>&nbsp;</td></tr>
        <tr><td colspan=2></td><td><p>One.</p><p>Two.</p></td></tr></TABLE>""")
    assert read_table(tmp_path / "in.xls").columns == {
        "branch": ["North", "North", ""],
        "id": ["007", "008", ""],
        "comment": ["Tea & cake, please\n<3", "", "One.\nTwo."],
    }


@pytest.mark.parametrize(("name", "hint"), [("comment", None), ("Q2", "Q2"), ("Q2", None)])
def test_comments_that_are_all_merged_count_once_each(save, name, hint):
    rows = [["branch", name, "tag"], *(["North Park Branch", text, tag] for text in COMMENTS for tag in "abc")]
    merges = ["A2:A13", *(f"B{line}:B{line + 2}" for line in range(2, 14, 3))]
    columns = read_table(save(merges, Data=rows), text_column=hint).columns
    assert (list(filter(None, columns[name])), columns["branch"]) == (COMMENTS, ["North Park Branch"] * 12)


def test_a_pivot_table_does_not_make_a_codebook_of_its_data(save):
    data = [["Branch", "comment"], *zip(["North", "South", "East", "North"], COMMENTS, strict=True)]
    path = save(Pivot=[["Year", "North", "South", "East"], [2024, 2, 1, 1]], Data=data)
    assert read_table(path).columns["comment"] == COMMENTS


def test_many_long_labels_in_merged_cells_are_on_each_of_their_rows(save):
    courses = [f"Introduction to {letter}rt" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]
    rows = [[label, comment] for course in courses for label, comment in zip((course, None), COMMENTS, strict=False)]
    path = save([f"A{line}:A{line + 1}" for line in range(2, 52, 2)], Data=[["Course", "comment"], *rows])
    assert read_table(path).columns["Course"] == [course for course in courses for _ in range(2)]


def test_a_second_questions_merged_answers_are_counted_once(save):
    rows = [
        row for n in range(30) for row in ([f"Bus {n} is late", f"More buses on route {n}", "a"], [None, None, "b"])
    ]
    merges = [f"{column}{line}:{column}{line + 1}" for column in "AB" for line in range(2, 62, 2)]
    path = save(merges, Data=[["comment", "Improvements", "tag"], *rows])
    assert sum(map(bool, read_table(path).columns["Improvements"])) == 30


@pytest.mark.parametrize("hint", [None, "Q3"])
def test_short_answers_beside_figures_win_over_their_codebook(save, hint):
    labels = [["Q3", "Which shop comes to mind"], ["Q4", "How often do you go"], ["Q5", "How much do you spend"]]
    data = [["Q3", "Q4", "Q5"], *([shop, 1, 2] for shop in ("Aldi", "Lidl", "Asda", "Spar", "Tesco"))]
    assert (
        read_table(save(Codebook=[["Name", "Label"], *labels], Data=data), text_column=hint).columns["Q3"][0] == "Aldi"
    )
