"""Codebooks as people keep them."""

from dataclasses import replace

import pandas as pd
import pytest

from kpa.errors import KpaError
from kpa.frame.codebook import rows_of, split_cell
from kpa.frame.editing import edited_frame
from kpa.frame.records import KeyPoint
from kpa.frame.supplied import read_frame
from kpa.tables.reading import read_table
from tests.handmade import summary_of, town


@pytest.fixture
def read(tmp_path):
    def read(text, name="codes.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_frame(tmp_path / name).key_points

    return read


def outline(points):
    return [(p.code, p.text, None if p.parent_id is None else points[p.parent_id].text) for p in points]


TWO_LEVELS = [("Transport", None), ("Housing", None), ("Late buses", "Transport"), ("Fares", "Transport")]


@pytest.mark.parametrize(
    "text",
    [
        "Category,Code\nTransport,Late buses\nTransport,Fares\nHousing,Rents\n",
        "CATEGORY;Code label\nTransport;Late buses\n;Fares\nHousing;Rents\n",
        "Category,Code\nTransport,Late buses\ntransport.,Fares\nHousing,Rents\n",
        "Theme,Sub-theme\nTransport,\n,Late buses\n,Fares\nHousing,\n,Rents\n",
        "Net,Code No.,Description\nTransport,1,Late buses\nTransport,2,Fares\nHousing,3,Rents\n",
    ],
)
def test_a_category_column_gives_themes_above_the_codes(read, text):
    points = read(text)
    assert [entry[1:] for entry in outline(points)] == [*TWO_LEVELS, ("Rents", "Housing")]
    assert [point.kind for point in points[:2]] == ["theme", "theme"]


@pytest.mark.parametrize("header", ["code,text,parent", "Code ID,Label,Parent code", "VALUE,Key Point,Parent"])
def test_headers_may_be_in_other_words_and_whole_numbers_may_have_a_point(read, header):
    points = read(f"{header}\n1,Transport,\n2.0,Late buses,1.0\n")
    assert outline(points) == [("1", "Transport", None), ("2", "Late buses", "Transport")]


def test_a_category_may_have_a_row_and_a_code_of_its_own(read):
    points = read("Category,Code,Label\nTransport,100,\nTransport,101,Late buses\n")
    assert outline(points) == [("100", "Transport", None), ("101", "Late buses", "Transport")]


def test_further_rows_without_a_label_do_not_replace_the_categorys_own(read, caplog):
    points = read("Category,Code,Label\nTransport,100,\nTransport,101,Late buses\nTransport,102,\n")
    assert outline(points) == [("100", "Transport", None), ("101", "Late buses", "Transport")]
    assert "row 4 has no text" in caplog.text


def test_a_parent_that_is_no_row_gets_a_warning_unless_it_was_deleted(read, caplog, tmp_path):
    town().save(tmp_path)
    assert outline(read("code,text,parent_id\nK3,Slow lights,1\n", "key_points.csv")) == [("K3", "Slow lights", None)]
    assert "No row is the parent" not in caplog.text
    assert outline(read("code,text,parent\n1,Transport,\n2,Fares,Transprot\n"))[1] == ("2", "Fares", None)
    assert "No row is the parent 'Transprot'" in caplog.text


def test_our_figures_are_not_the_analysts_columns_when_their_names_are_tidied(read):
    (point,) = read("Text,Subtree Comments,Is New,Notes\nFares,7,0,ask Jo\n")
    assert point.own_columns == (("Notes", "ask Jo"),)


def test_one_label_under_two_categories_is_two_entries(read):
    points = read("Category,Code\nBuses,Too dear\nTrains,Too dear\n")
    assert [entry[1:] for entry in outline(points)[2:]] == [("Too dear", "Buses"), ("Too dear", "Trains")]


def test_meanings_and_the_analysts_own_columns_are_read(read):
    (point,) = read("Label,Definition,Examples,Kind,My notes\nWifi,The network,It drops | So slow,Theme,ask IT\n")
    assert (point.description, point.examples, point.kind) == ("The network", ("It drops", "So slow"), "theme")
    assert point.own_columns == (("My notes", "ask IT"),)


def test_a_list_gets_codes_and_loses_its_repeats(read):
    points = read("Late buses\nFares, above all\nLate buses\n", "list.txt")
    assert outline(points) == [("K1", "Late buses", None), ("K2", "Fares, above all", None)]


def test_the_child_of_a_repeated_row_keeps_its_parent(read):
    points = read("id,parent_id,text\n1,,More books\n2,,More books\n3,2,More crime novels\n")
    assert outline(points) == [("K1", "More books", None), ("K2", "More crime novels", "More books")]


def test_a_data_frame_is_a_codebook_too():
    points = read_frame(
        pd.DataFrame({"code": [1.0, 2.0], "text": ["Buses", "Fares"], "parent": [None, 1.0]})
    ).key_points
    assert outline(points) == [("1", "Buses", None), ("2", "Fares", "Buses")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,text\nA1,Buses\na1,Trains\n", "row 3: the code 'a1' is also that of 'Buses'"),
        ("id,parent_id,text\n1,,Books\n1,,Wifi\n2,1,It drops\n", "row 3: the id '1' is also that of 'Books'"),
        ("code,text,merge_into\nA,Buses,\nB,Trains,Z\n", "row 3: merge_into is 'Z', and no row has that code"),
        ("code,text,merge_into\nA,Buses,B\nB,Trains,A\n", "row 3: merging into 'A' leads back"),
        ("id,parent_id,text\n1,2,Buses\n2,1,Trains\n", "row 3: 'Trains' is under itself"),
        ("id,parent_id,text\n1,1,Buses\n", "row 2: 'Buses' is under itself"),
        ("code,text\nA,Buses\nB,#NAME?\n", "row 3 has the spreadsheet error #NAME. as its text"),
        ("code,parent,examples\n1,,The bus never comes\n2,1,It is always late\n", "unclear which of the columns"),
        ("code,subtree_comments\nK1,7\nK2,3\n", "unclear which of the columns"),
        ("text,kind\nBuses,subject\n", "row 2: the kind is 'subject'"),
        ('Our frame\n\ntext,kind\n"Late\nbuses",point\n\n,\nTrains,subject\n', "row 7: the kind is 'subject'"),
    ],
)
def test_a_fault_is_named_with_its_row(read, text, message):
    with pytest.raises(KpaError, match=message):
        read(text)


def test_a_subcategory_heads_rows_only_within_its_category(read):
    rows = "Transport,Cost,Fares\n,,Parking fees\nHealth,,Waiting\n,Cost,Drugs\n,,Dentists\n"
    points = read(f"Category,Subcategory,Label\n{rows}")
    assert [(text, parent) for _, text, parent in outline(points)] == [
        *[("Transport", None), ("Cost", "Transport"), ("Health", None), ("Cost", "Health")],
        *[("Fares", "Cost"), ("Parking fees", "Cost"), ("Waiting", "Health"), ("Drugs", "Cost"), ("Dentists", "Cost")],
    ]


def test_a_codebooks_column_that_is_named_like_our_figures_is_kept(read):
    (point,) = read("Code,Label,Comments\n1,Fares,ask Jo\n")
    assert point.own_columns == (("Comments (own)", "ask Jo"),)


def test_a_column_added_to_our_sheet_is_kept_though_another_summary_has_a_figure_of_its_name(tmp_path):
    town().key_points_frame().assign(Change="ask Jo", Estimate="£40").to_csv(
        file := tmp_path / "sheet.csv", index=False
    )
    assert read_frame(file).key_points[0].own_columns == (("Change (own)", "ask Jo"), ("Estimate (own)", "£40"))


def test_the_id_of_a_deleted_parent_is_not_taken_for_a_code(caplog):
    points = [KeyPoint(0, "Fares", code="1"), KeyPoint(1, "Health", code="K1"), KeyPoint(2, "Dentists", code="2")]
    points[2] = replace(points[2], parent_id=1)
    saved = summary_of([{"Too dear": {0: 0.9}}], points)
    assert [point.parent_id for point in edited_frame(rows_of(points[::2]), saved).key_points] == [None, None]
    assert [point.parent_id for point in read_frame(points[::2]).key_points] == [None, None]
    moved = rows_of([replace(points[0], parent_id=1), *points[1:]])
    assert edited_frame(moved, saved).key_points[0].parent_id == 1 and not caplog.text
    edited_frame([replace(row, parent_is_id=False, counted_as=row.text) for row in moved], saved)
    assert "taken as the id" in caplog.text


def test_a_parent_code_is_no_id_and_a_copied_sheet_says_when_it_falls_back_on_a_code(read, caplog):
    assert outline(read("id,code,text,parent code\n1,2,Staff,\n2,1,Parking,\n3,3,Dear,1\n"))[2][2] == "Parking"
    assert not caplog.text
    read("id,code,text,parent_id,counted_as\n0,2,Staff,,Staff\n3,4,Dear,2,Dear\n")
    assert "no entry has the id 2" in caplog.text


@pytest.mark.parametrize("first", ["Feedback", "Text", "Fares"])
def test_the_first_line_of_a_plain_list_is_a_key_point(read, first):
    assert [point.text for point in read(f"{first}\nLate buses\n", "list.txt")] == [first, "Late buses"]
    assert [point.text for point in read(f"comment\n{first}\n", "list")] == [first]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Our codes for 2024\n\ncode,text\n1,Late buses\n2,Fares\n", "The column names are on line 3"),
        ("code,text,description\n1,Late buses,Not on time\n2,Fares\n", "1 row(s) have fewer cells"),
    ],
)
def test_a_warning_about_a_codebook_names_it_and_no_flag_for_the_comments(read, caplog, text, warning):
    read(text)
    assert f"codes.csv: {warning}" in caplog.text and "--text-column" not in caplog.text


def test_only_the_comments_sheet_is_chosen_by_a_flag(tmp_path, caplog):
    with pd.ExcelWriter(file := tmp_path / "codes.xlsx") as book:
        for name in "Old", "New":
            pd.DataFrame({"text": ["Late buses", "Fares"]}).to_excel(book, sheet_name=name, index=False)
    read_frame(file)
    assert "codes.xlsx: Only the sheet 'Old' is read" in caplog.text and "--sheet" not in caplog.text
    read_table(file)
    assert caplog.messages[-1] == "Only the sheet 'Old' is read, not 'New'. Choose with --sheet."


def test_rows_without_a_code_may_head_the_others(read, caplog):
    points = read("Code,Label,Owner\n,Transport,Ann\n1,Late buses,\n,,\n,Housing,\n3,Rents,\n,Transport,\n2,Fares,\n")
    parents = {"Transport": None, "Late buses": "Transport", "Fares": "Transport", "Housing": None, "Rents": "Housing"}
    assert sorted(entry[1:] for entry in outline(points)) == sorted(parents.items())
    assert points[0].own_columns == (("Owner", "Ann"),) and "heads those below it" in caplog.text
    for text in "1,Late buses\n,Fares\n3,Rents\n,Parks\n4,Pools\n", ",Fares\n3,Rents\n":
        assert {point.parent_id for point in read(f"Code,Label\n{text}")} == {None}


def test_a_list_of_numeric_codes_is_split():
    assert split_cell('[101, "K2"]') == ("101", "K2")


def test_a_new_description_says_that_other_wordings_still_count(tmp_path, caplog):
    town().save(tmp_path)
    sheet = pd.read_csv(file := tmp_path / "key_points.csv").assign(description="Jams at rush hour")
    sheet.assign(other_wordings="").to_csv(file, index=False)
    read_frame(tmp_path)
    assert not caplog.text
    sheet.to_csv(file, index=False)
    read_frame(tmp_path)
    assert caplog.text.count("new description") == 1 and "K2 has" in caplog.text and "'Too many cars'" in caplog.text


def test_a_key_point_whose_parent_is_not_given_gets_a_warning(caplog):
    read_frame([KeyPoint(0, "Fares"), KeyPoint(1, "Dentists", parent_id=7)])
    assert "No row is the parent '7'" in caplog.text
