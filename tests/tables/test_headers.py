import pytest

from kpa.errors import KpaError

COMMENTS = [f"We need {'far ' * (n % 5)}more {thing}" for n, thing in enumerate(["books", "desks", "lamps"] * 5)]
NAMES = [f"Ann{letter}" for letter in "abcdefghijklmno"]
NUMBERED = [[str(n), comment] for n, comment in enumerate(COMMENTS)]


@pytest.fixture
def read(read):
    return lambda rows, **options: read(rows, **options).columns


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("gap", [[], ["99", "Complaint", "Too loud.\nThanks"]])
def test_an_answer_such_as_feedback_below_a_gap_is_no_header(read, caplog, gap, start):
    rows = [[n, "Complaint" if int(n) % 3 else "Feedback", comment] for n, comment in NUMBERED]
    names = ["id", "kind", "Message"]
    columns = read([row[start:] for row in (names, *rows[:6], gap, *rows[6:])])
    assert (list(columns), len(columns["Message"])) == (names[start:], len(rows) + bool(gap))
    assert not caplog.text


def test_an_answer_such_as_feedback_does_not_cut_a_single_column(read):
    cells = [comment + "." for comment in COMMENTS]
    rows = [["Verbatim"], *zip(cells[:6]), [], ["Feedback"], *zip(cells[6:])]
    assert read(rows) == {"Verbatim": [*cells[:6], "Feedback", *cells[6:]]}


@pytest.mark.parametrize(
    "top",
    [
        [["Library survey", " spring 2025"], ["id", "comment"]],
        [["Survey:", "Library 2025"], ["Exported:", "3 May"], ["id", "Q1"]],
        [["Survey", "Library 2025"], ["Exported", "3 May"], [], ["Respondent", "What should we improve?"]],
    ],
)
def test_a_title_as_wide_as_the_table_is_no_header(read, caplog, top):
    columns = read([*top, *NUMBERED])
    assert (list(columns), columns[top[-1][1]]) == (top[-1], COMMENTS)
    assert f"on line {len(top)}" in caplog.text


def test_a_first_row_that_may_be_the_header_is_kept_and_named(read, caplog):
    assert read([["ID", "Your views"], ["TEST", "test"], *NUMBERED])["Your views"] == ["test", *COMMENTS]
    assert "Line 2 is read as data" in caplog.text


@pytest.mark.parametrize("indent", [[], [""]])
def test_a_title_above_a_single_column_is_left_out_or_named(read, caplog, indent):
    rows = [[*indent, cell] for cell in ["Library survey 2025", "comment", *COMMENTS]]
    assert read(rows) == {"comment": COMMENTS}
    read([rows[0], *rows[2:]])
    assert "'Library survey 2025', is read as the name" in caplog.text


@pytest.mark.parametrize("untagged", [0, 6])
@pytest.mark.parametrize("names", [["Branch", "Suggestion"], ["id", "comment"]])
def test_a_header_may_leave_a_filled_column_unnamed(read, caplog, names, untagged):
    first = [n for n, _ in NUMBERED] if "id" in names else NAMES
    tags = [""] * untagged + [name.lower() for name in NAMES[untagged:]]
    columns = read([[*names, ""], *zip(first, COMMENTS, tags, strict=True)])
    assert columns == {names[0]: first, names[1]: COMMENTS, "column 3": tags}
    assert not caplog.text


def test_a_file_with_no_header_is_read_as_its_error_advises(read):
    rows = [[n, "2025-01-01", comment] for n, comment in NUMBERED]
    with pytest.raises(KpaError, match=r"--text-column .* its place"):
        read(rows)
    assert read(rows, text_column="column 3")["column 3"] == COMMENTS


def test_options_that_repeat_their_names_do_not_hide_the_header(read):
    names = ["Bus", "Train", "Car", "comment"]
    rows = [[*(name if int(n) % 2 else "no" for name in names[:3]), comment] for n, comment in NUMBERED]
    assert list(read([names, *rows])) == names


@pytest.mark.parametrize("top", [[], [["id", "kind", "Message"]]])
def test_every_row_is_kept_where_blank_lines_part_them_all(read, top):
    rows = [[n, "Complaint" if int(n) % 2 else "Feedback", comment] for n, comment in NUMBERED]
    assert list(read([line for row in [*top, *rows] for line in (row, [])]).values())[2] == COMMENTS


NAMED = [list(row) for row in zip(NAMES, COMMENTS, strict=True)]
ALONE = [[comment] for comment in COMMENTS]


@pytest.mark.parametrize(
    ("top", "names", "rows"),
    [
        ([["Library survey", " spring"]], ["Name", "Your views"], NAMED),
        ([["Library survey"]], ["Suggestion"], ALONE),
        ([["Library survey", "Spring"]], ["comment"], ALONE),
        ([["Survey", "Library"], ["Owner", "Parks office"]], ["id", "view"], NUMBERED),
        ([["Report", "Feedback"], ["Date", "3 May"]], ["id", "comment"], NUMBERED),
    ],
)
def test_names_below_a_title_and_a_blank_line_are_the_header(read, caplog, top, names, rows):
    assert read([*top, [], names, *rows]) == {name: [row[place] for row in rows] for place, name in enumerate(names)}
    assert f"on line {len(top) + 2}, so the {len(top)} row(s) above, from line 1 ('{top[0][0]}" in caplog.text


@pytest.mark.parametrize(
    ("top", "names", "rows"),
    [
        ([["Library survey", "Spring"]], ["Name", "Your views"], NAMED),
        ([["Library survey", "Spring"], []], ["Who", "What should we improve?"], NAMED),
        ([["Feedback"], []], ["Your views"], ALONE),
        ([["Library survey"], ["All answers are anonymous."], []], ["What should we improve?"], ALONE),
    ],
)
def test_a_row_that_may_be_the_header_is_kept_until_the_user_settles_it(read, caplog, top, names, rows):
    lines = [*top, names, *rows]
    assert list(read(lines).values())[-1] == [line[-1] for line in lines[1:] if line]
    [warning] = caplog.messages
    assert f"Line {len(top) + 1} is read as data" in warning and "--text-column" in warning
    assert read(lines, text_column=names[-1])[names[-1]] == COMMENTS


def test_a_heading_further_down_costs_no_comment_above_it(read):
    rows = [["Complaints"], *ALONE[:3], [], ["Suggestion"], *ALONE[3:]]
    assert read(rows) == {"Complaints": [*COMMENTS[:3], "Suggestion", *COMMENTS[3:]]}


@pytest.mark.parametrize("names", [["Name", "Comment"], ["who", "comment"]])
def test_a_blank_line_below_a_plain_header_raises_no_doubt(read, caplog, names):
    assert read([names, [], ["Bo", "Parking"], *NAMED])[names[1]] == ["Parking", *COMMENTS]
    assert not caplog.text
