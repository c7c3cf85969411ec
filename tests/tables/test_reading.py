import csv
import gzip
import io
import json
import sys
import zipfile
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.reading import read_table
from kpa.tables.table import Table

COLUMNS = {
    "id": ["007", "008", "009", "010"],
    "area": ["NA", "null", "", "Süd"],
    "comment": ["More buses, please; now.", 'The "café" isn’t open.\nWhy not?', "=1+1", ""],
}
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS[1:]]


def delimited(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def parquet(columns):
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data)
    return data.getvalue()


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="in.csv", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(folder / name, **options).columns

    return read


MESSY = {
    "semicolons": delimited(delimiter=";"),
    "tabs": delimited(delimiter="\t"),
    "pipes": delimited(delimiter="|"),
    "all quoted": delimited(quoting=csv.QUOTE_ALL),
    "crlf": delimited().replace("\n", "\r\n"),
    "cr": delimited().replace("\n", "\r"),
    "no last line end": delimited().rstrip(),
    "sep line": "sep=;\n" + delimited(delimiter=";"),
    "code fence": f"```csv\n{delimited()}```\n",
    "title": "Survey results, spring\n\n" + delimited(),
    "padded title": "Survey,,\nExported,2025-01-01,\n,,\n" + delimited(),
    "fifty title rows": "".join(f"Remark {number}\n" for number in range(50)) + delimited(),
    "group names above": "About you,,Feedback\n" + delimited(),
    "empty rows": delimited([*ROWS[:2], [], ["  "], ["", "", ""], *ROWS[2:], []]),
    "trailing separator": delimited([[*row, ""] for row in ROWS]),
    **{
        encoding: delimited().encode(encoding)
        for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    },
    "utf-8 with a stray byte": delimited().encode().replace("’".encode(), b"\x92"),
}


@pytest.mark.parametrize("hint", [None, "COMMENT"])
@pytest.mark.parametrize("kind", MESSY)
def test_a_messy_file_reads_like_a_clean_one(read, kind, hint):
    assert read(MESSY[kind], text_column=hint) == COLUMNS


FORMATS = {
    "in.tsv": delimited(delimiter="\t"),
    "excel-unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "records.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"total": 4, "results": RECORDS}),
    "nested.json": json.dumps({"status": "ok", "data": {"reviews": RECORDS}}),
    "with-meta.json": json.dumps({"data": {"reviews": RECORDS}, "meta": {"count": 4, "tags": ["new"]}}),
    "rows.json": json.dumps(ROWS),
    "sheet.json": json.dumps({"range": "A1:C5", "values": ROWS}),
    "columns.json": json.dumps(COLUMNS),
    "pandas.json": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "split.json": json.dumps({"columns": ROWS[0], "data": ROWS[1:]}),
    "in.JSONL": "\n\n".join(map(json.dumps, RECORDS)).replace("\\n", "\\r\\n"),
    "in.xlsx": saved(workbook(Answers=[["Survey"], [], *ROWS])),
    "in.parquet": parquet(COLUMNS),
    "in.csv.gz": gzip.compress(delimited().encode()),
    "in.parquet.gz": gzip.compress(parquet(COLUMNS)),
    "export.zip": zipped({"export/in.csv": delimited(), "__MACOSX/export/._in.csv": "x"}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_table_from_a_file_or_a_pipe(read, monkeypatch, name):
    content = FORMATS[name]
    assert read(content, name) == COLUMNS
    piped = io.BytesIO(content.encode() if isinstance(content, str) else content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert read_table("-").columns == COLUMNS


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(' ,;\t|"\nab', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_cell_that_a_csv_writer_wrote_reads_back(read, cells, separator):
    text = delimited([["id", "comment"], *enumerate(cells)], delimiter=separator)
    assert read(text, text_column="comment")["comment"] == cells


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Пробки ужасные, нужно больше автобусов."),
        ("gb18030", "交通太拥堵了，需要更多公交车。"),
        ("cp1252", "Für größere Straßen à 5 £, señor."),
    ],
)
def test_an_old_code_page_is_recognised(read, encoding, text):
    assert read(text.encode(encoding), "in.txt") == {"text": [text]}


def test_plain_text_has_a_comment_on_each_line_whatever_its_commas_and_quotes(read):
    lines = ["Slow, noisy buses", '"Free" parking, please', 'A 5" gap, at least', "Open at 8,30", "Or 9,30"]
    assert read("\r\n\r\n".join(lines), "in.txt") == {"text": lines}


@pytest.mark.parametrize("header", ["comment", "What would you change?", "What, if anything, is wrong?"])
def test_a_single_column_keeps_its_commas_and_its_empty_cells(read, header):
    text = f'{header}\nSlow, noisy buses\n""\n\n"Parks, too"\nMore trees\nFeedback\n'
    assert read(text) == {header: ["Slow, noisy buses", "", "Parks, too", "More trees", "Feedback"]}


def test_a_first_line_that_may_be_a_comment_is_not_dropped_silently(read, caplog):
    assert read("More trees\nFewer cars\n") == {"More trees": ["Fewer cars"]}
    assert "'More trees', is read as the name" in caplog.text


def test_remarks_above_a_single_column_are_left_out_with_a_warning(read, caplog):
    assert read("# Exported today\n# Source: a form\ncomment\nMore trees\n") == {"comment": ["More trees"]}
    assert "line 3" in caplog.text


def test_the_text_column_finds_a_header_below_details_of_the_same_width(read):
    columns = read("Name,Spring survey\nOwner,Parks office\nid,view\n1,More trees\n", text_column="View")
    assert columns == {"id": ["1"], "view": ["More trees"]}


def test_a_space_after_each_separator_is_not_part_of_the_cell(read):
    assert read('id, comment\n1, "Slow, noisy"\n') == {"id": ["1"], "comment": ["Slow, noisy"]}


def test_quotes_typed_into_an_unquoted_cell_stay(read):
    columns = read('id,comment\n1,"Free" parking is not\n2,A 5" gap\n')
    assert columns["comment"] == ['"Free" parking is not', 'A 5" gap']


def test_unnamed_and_repeated_columns_are_kept(read):
    assert read(",note,note\n0,a,b\n") == {"column 1": ["0"], "note": ["a"], "note (2)": ["b"]}


def test_a_short_row_is_kept_with_a_warning(read, caplog):
    assert read("id,comment\n1,a\n2\n3,c\n")["comment"] == ["a", "", "c"]
    assert "line 3" in caplog.text


def test_json_values_keep_their_spelling(read):
    columns = read('[{"n": 1.50, "by": {"id": 7}, "ok": true}, {"n": NaN, "note": "\\ud83d"}]', "in.json")
    assert columns == {"n": ["1.50", ""], "by.id": ["7", ""], "ok": ["true", ""], "note": ["", "?"]}
    assert read(f'[{{"n": {"9" * 5000}}}]', "in.json") == {"n": ["9" * 5000]}


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ('{"r1": {}, "r2": {"text": "Late"}, "r3": {"text": "Dear"}}', ["", "Late", "Dear"]),
        ('{"meta": {}, "data": {"comments": ["Late", "Dear", "Full"]}}', ["Late", "Dear", "Full"]),
        ('{"tags": {}, "text": {"a": "Late", "b": "Dear"}, "area": {"a": "N", "b": "S"}}', ["Late", "Dear"]),
        ('{"columns": ["text"], "data": [["Late"], null, "Dear"]}', ["Late", "", "Dear"]),
    ],
)
def test_an_empty_json_object_or_row_changes_no_shape(content, cells, read):
    assert cells in read(content, "in.json").values()


def test_a_bracket_in_a_web_page_is_text_unless_it_opens_a_section(read):
    page = "<table><tr><td>text<tr><td>See <![image](x) here<![if !vml]><![if!supportLists]><![endif]></table>"
    assert read(page, "in.html") == {"text": ["See <![image](x) here"]}


def test_a_json_list_of_strings_is_one_column(read):
    assert read('["a", null, "b"]', "in.json") == {"text": ["a", "", "b"]}


def test_a_workbook_reads_as_it_is_shown(read):
    book = workbook(Answers=[["id", "day", "comment"], [7, datetime(2025, 3, 1), "a_x000D_\nb"]])
    book["Answers"]["A2"].number_format = "000"
    assert read(saved(book), "in.xlsx") == {"id": ["007"], "day": ["2025-03-01"], "comment": ["a\nb"]}


def test_the_sheet_with_the_text_column_is_read(read, caplog):
    book = workbook(Notes=[["remark"]] * 9, Answers=ROWS)
    assert read(saved(book), "in.xlsx", text_column="comment") == COLUMNS
    assert "'Answers'" in caplog.text


BAD = {
    "is empty": (" \n", "in.csv"),
    "no rows of data": ("id,comment\n", "in.csv"),
    "line 2 has 3 cells": ("id,comment\n1,Slow, noisy\n2,Loud, dirty\n", "in.csv"),
    "line 3 is not closed": ('id,comment\n1,a\n2,"b\n3,c\n', "in.csv"),
    "line 2 is not closed": ('id,comment\n1,"a\n2,"b, c"\n', "in.csv"),
    "no row looks like column names": ("1,More trees\n2,Fewer cars\n", "in.csv"),
    "line 2, column 2 is not valid JSON": ('{"a": 1}\n{a: 2}', "in.jsonl"),
    "several lists": ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "in.json"),
    "no whole xlsx workbook": (FORMATS["in.xlsx"][:300], "in.xlsx"),
    "damaged Parquet": (FORMATS["in.parquet"][:99], "in.parquet"),
    "old or password-protected": (b"\xd0\xcf\x11\xe0", "in.xls"),
    "damaged gzip": (FORMATS["in.csv.gz"][:-9], "in.csv.gz"),
    "zip file of 2 files": (zipped({"a.csv": "a", "b.csv": "b"}), "in.zip"),
    "damaged SPSS": (b"$FL2 and no more", "in.sav"),
    "web page with no table": ("<html><body>Please sign in</body></html>", "in.xls"),
    "not text": (bytes(range(256)), "in.csv"),
    "not valid utf-16": (delimited().encode("utf-16")[:-1], "in.csv"),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, cause):
    content, name = BAD[cause]
    with pytest.raises(KpaError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(KpaError, match=r"gone\.csv: no such file"):
        read_table(tmp_path / "gone.csv")


@pytest.mark.parametrize("name", ["in.tsv", "records.json", "in.xlsx", "in.parquet"])
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELL_LENGTH"])
def test_what_passes_a_limit_is_refused(read, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(KpaError, match="the limit"):
        read(FORMATS[name], name)


def test_a_very_long_cell_is_read_whole(read):
    assert read("id,comment\n1," + "a" * 200_000)["comment"] == ["a" * 200_000]


@pytest.mark.parametrize("cell", ["a" * 5000, ["a" * 5000], {"inner": "a" * 5000}, [0] * 2000], ids=type)
def test_a_small_parquet_file_that_repeats_a_value_is_refused_by_its_unpacked_size(read, monkeypatch, cell):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    assert len(next(iter(read(parquet({"text": [cell] * 20})).values()))) == 20
    with pytest.raises(KpaError, match="over 1 MB"):
        read(parquet({"text": [cell] * 300}))


def test_a_small_gzip_file_is_refused_by_its_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(KpaError, match="over 1 MB"):
        read(gzip.compress(b"More trees\n" * 100_000), "in.txt.gz")


def test_fifty_title_rows_may_stand_above_a_header_with_no_usual_name(read):
    text = "A remark\n" * 50 + "id,view\n1,More trees\n2,Fewer cars\n"
    assert read(text) == {"id": ["1", "2"], "view": ["More trees", "Fewer cars"]}


@pytest.mark.parametrize("header", ["comment", "What would you change?"])
@pytest.mark.parametrize("separator", ";,|")
def test_a_single_column_stays_whole_though_every_comment_holds_a_separator(read, header, separator):
    comments = [text.replace(";", separator) for text in ("More books;longer hours", "Wifi is slow;fix it", "Loud;dim")]
    assert read("\n".join([header, *comments])) == {header: comments}
    assert read("\n".join(["Spring survey", "", "comment", *comments])) == {"comment": comments}


def test_a_title_with_a_usual_name_does_not_make_a_table_one_column(read):
    assert list(read("Feedback\nid;view\n1;More trees\n2;Fewer cars\n")) == ["id", "view"]


STRAY = [["1", '"Quiet zones are loud'], ["2", "More books"], ["3", 'A shelf marked new"']]


def test_stray_quotes_do_not_join_rows_between_tabs(read):
    text = "id\tcomment\n" + "\n".join(map("\t".join, STRAY))
    assert read(text, "in.tsv")["comment"] == [comment for _, comment in STRAY]


def test_rows_that_quotes_may_have_joined_are_named(read, caplog):
    assert len(read("id,comment\n" + "\n".join(map(",".join, STRAY)))["id"]) == 1
    assert "Lines 2 to 4" in caplog.text


@pytest.mark.parametrize("first", [["R0", "R1", "R2"], ["North", "South", "North", "North", "South"]])
def test_a_file_with_no_header_keeps_its_first_row(read, caplog, first):
    comments = [f"We need more {thing}." for thing in ("books", "desks", "lamps", "plugs", "staff")][: len(first)]
    assert read(delimited(zip(first, comments, strict=True))) == {"column 1": first, "column 2": comments}
    assert "all are read as data" in caplog.text


@pytest.mark.parametrize("names", [["id", "2024", "Tell us more."], ["Q1", "Q2", "Q3"], ["who", "year", "Say why."]])
def test_names_that_are_somewhat_like_data_are_still_names(read, names):
    assert (
        list(read(delimited([names, *([f"R{n}", n, f"We need {'very ' * n}long hours."] for n in range(4))]))) == names
    )


JOINED = ['"Free parking is a joke', "More books", "Too loud", 'Screens should be 27"']


@pytest.mark.parametrize("name", ["in.csv", "in.txt"])
@pytest.mark.parametrize(
    "lines",
    [
        ["comment", "Fine", *JOINED],
        ["comment", "Slow, noisy", *JOINED],
        ["branch,comment", "South,Fine", *(f"North,{line}" for line in JOINED)],
    ],
)
def test_rows_with_no_id_that_quotes_may_have_joined_are_named(read, caplog, lines, name):
    read("\n".join(lines), name)
    assert "Lines 3 to 6" in caplog.text


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (['"Free parking is a joke', 'Screens should be 27"'], "Lines 3 to 4"),
        (['"Slow, noisy', "More books", 'Screens should be 27"'], "Lines 3 to 5"),
        (["Slow, noisy", *JOINED * 3], "as in 2 more place(s), the next on line 8"),
    ],
)
def test_lines_of_a_single_column_that_quotes_join_are_named_however_few_or_many(read, caplog, lines, said):
    assert "\n".join(read("\n".join(["comment", "Fine", *lines]))["comment"][1:]) == "\n".join(lines).replace('"', "")
    [warning] = caplog.messages
    assert said in warning


def test_bullets_in_a_single_column_are_one_answer_and_bring_no_warning(read, caplog):
    assert read('comment\nFine\n"Bad:\n- wifi\n- noise"\n')["comment"] == ["Fine", "Bad:\n- wifi\n- noise"]
    assert not caplog.text


@pytest.mark.parametrize(
    "cells", [["Fine", "Slow,\nnoisy"], ["Slow, noisy", "A, b\nC, d\nE, f\nG, h"], ["a\n" * 5] * 3]
)
def test_ordinary_cells_of_several_lines_bring_no_warning(read, caplog, cells):
    assert read(delimited([["branch", "comment"], *(["North", cell] for cell in cells)]))["comment"] == cells
    assert not caplog.text


@pytest.mark.parametrize("dialect", [{}, {"delimiter": ";"}, {"quoting": csv.QUOTE_ALL}])
def test_nor_do_they_in_a_single_column_that_a_program_quoted(read, caplog, dialect):
    cells = ["Fine", "Slow, noisy", "Dark; cold", "A, b\nC, d\nE, f\nG, h"]
    assert read(delimited(zip(["comment", *cells]), **dialect))["comment"] == cells
    assert not caplog.text


@pytest.mark.parametrize("separator", "\t,|")
def test_a_text_file_is_a_table_though_rows_leave_out_their_empty_cells(read, separator):
    text = "id,Q1,Q2\n1,More trees,x\n2,Fewer cars\n3,Less noise,y\n4,More buses\n".replace(",", separator)
    assert read(text, "in.txt")["Q2"] == ["x", "", "y", ""]


def test_a_tab_in_the_first_comment_makes_no_table(read):
    lines = ["Parking\tbad", "We need more trees", "We need fewer cars"]
    assert read("\n".join(lines), "in.txt") == {"text": lines}


@pytest.mark.parametrize("reviews", [RECORDS, COLUMNS["comment"]])
def test_a_text_column_of_lists_is_refused(read, reviews):
    products = json.dumps([{"product": name, "reviews": reviews} for name in "abc"])
    with pytest.raises(KpaError, match="'reviews' holds a list"):
        Table(read(products, "in.json")).text_column()
    with pytest.raises(KpaError, match="'reviews' holds a list"):
        read(products, "in.json", text_column="Reviews")


def test_records_keyed_by_id_may_hold_lists(read):
    document = {"a": {"text": "More trees", "replies": RECORDS}, "b": {"text": "Fewer cars"}}
    assert read(json.dumps(document), "in.json")["text"] == ["More trees", "Fewer cars"]
    assert read('{"text": "More trees", "by": {"tags": ["a", "b"]}}', "in.jsonl")["text"] == ["More trees"]


def test_a_longer_list_that_is_left_out_is_named(read, caplog):
    read(json.dumps({"data": {"reviews": RECORDS}, "errors": [{"code": 1}]}), "in.json")
    assert "'data.reviews' is left out" in caplog.text


def test_a_comma_typed_without_its_space_does_not_make_rows_of_a_cell(read, caplog):
    read('comment,area\n"Run far more buses,and run them on time\nThe stops are dirty too",North\nFine,South\n')
    assert not caplog.text


def test_a_folder_or_a_document_is_refused_with_a_way_out(tmp_path):
    (tmp_path / "letter.rtf").write_text(r"{\rtf1\ansi Parking is dear\par}")
    with ZipFile(tmp_path / "letter.docx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    for name, cause in ("", "a folder"), ("letter.rtf", "document"), ("letter.docx", "document"):
        with pytest.raises(KpaError, match=f"{cause}. Name a CSV file"):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("turn", "is_transcript"),
    [
        ("[00:01:59] Al Ng: The bus is late\n", True),
        ("00:00:17.000 --> 00:00:34.000\n<v Al Ng>The bus is late</v>\n\n", True),
        ("Al Ng  00:17\nThe bus is late\n\n", True),
        ("7:30 is too early\nOpen until 22:00\n", False),
    ],
)
def test_a_transcript_gets_a_warning(tmp_path, caplog, turn, is_transcript):
    (file := tmp_path / "said.txt").write_text(turn * 5)
    read_table(file)
    assert ("looks like a transcript" in caplog.text) == is_transcript


def test_a_date_beyond_pythons_range_costs_no_other_cell(tmp_path):
    days = pa.array([-719_528, 0, None], pa.date32())
    pq.write_table(pa.table({"text": list("abc"), "day": days}), tmp_path / "in.parquet")
    assert read_table(tmp_path / "in.parquet").columns["day"] == ["out of range", "1970-01-01", ""]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_zip_file_is_named_however_it_was_packed(tmp_path, method):
    with zipfile.ZipFile(file := tmp_path / "in.zip", "w", method) as archive:
        archive.writestr("a.csv", "".join(f"hello there {number}\n" for number in range(500)))
    file.write_bytes(file.read_bytes()[:60] + b"\xff" * 10 + file.read_bytes()[70:])
    with pytest.raises(KpaError, match="damaged"):
        read_table(file)


@pytest.mark.parametrize(
    "text", ["Parking costs €5 an hour", "Parking costs 5 € an hour", "Parking is £5", "It’s €5 an hour"]
)
def test_a_lone_price_in_a_file_from_excel_keeps_its_sign(read, text):
    assert read(f"id,comment\n1,{text}\n2,More buses\n".encode("cp1252"))["comment"][0] == text


@pytest.mark.parametrize("answer", ["Feedback; it takes weeks to get marks back.", "Lectures, seminars, feedback"])
def test_an_answer_with_a_usual_name_in_it_is_no_header(read, answer):
    answers = [f"We need {number} more buses" for number in range(60)]
    answers[40] = answer
    assert read("\n".join(["comment", *answers]).encode()) == {"comment": answers}


def test_columns_that_pandas_keys_by_a_text_index_are_columns(read):
    document = {name: {f"R{row}": cell for row, cell in enumerate(cells)} for name, cells in COLUMNS.items()}
    assert read(json.dumps(document).encode(), "in.json") == COLUMNS


def test_records_are_not_taken_for_columns_by_one_key(read):
    document = {"feedback": {"text": "More buses"}, "pricing": {"text": "Too dear"}}
    assert read(json.dumps(document).encode(), "in.json")["text"] == ["More buses", "Too dear"]


def test_a_header_below_a_title_stays_one_when_most_rows_leave_out_a_cell(read):
    rows = [f"We need {number} more buses" + ",4" * (number % 10 == 0) for number in range(40)]
    assert list(read("\n".join(["Survey 2025", "comment,rating", *rows]).encode())) == ["comment", "rating"]
