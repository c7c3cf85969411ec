import json

import pandas as pd
import pyreadstat
import pytest

from kpa.errors import KpaError
from kpa.tables.reading import read_table

COMMENTS = ["The buses are late.", "Tickets cost too much.", "Clean the seats."]
QUESTION = "What should we change about the buses?"

NAMES = ["StartDate", "Q1", "Q2"]
QUESTIONS = ["Start Date", "How do you rate us?", QUESTION.replace(" about", "\nabout")]
IDS = [json.dumps({"ImportId": name, "timeZone": "UTC"}) for name in NAMES]
ANSWERS = [["2024-03-01 10:00:00", str(rating), comment] for rating, comment in enumerate(COMMENTS)]
QUALTRICS = {
    "three rows": [NAMES, QUESTIONS, IDS, *ANSWERS],
    "no import ids": [NAMES, QUESTIONS, *ANSWERS],
    "below a title": [["Bus survey"], NAMES, QUESTIONS, IDS, *ANSWERS],
    "only the questions' columns": [row[1:] for row in (NAMES, QUESTIONS, *ANSWERS)],
    "legacy": [["V1", *NAMES[1:]], ["ResponseID", *QUESTIONS[1:]], *ANSWERS],
}


@pytest.mark.parametrize("hint", [None, "Q2", QUESTION])
@pytest.mark.parametrize("kind", QUALTRICS)
def test_a_qualtrics_header_gives_names_and_questions_and_no_comments(read, kind, hint):
    table = read(QUALTRICS[kind], text_column=hint)
    assert table.text_column(hint) == "Q2"
    assert table.columns["Q2"] == COMMENTS
    assert table.questions["Q2"] == QUESTION


@pytest.mark.parametrize("top", [[NAMES], [NAMES, IDS], [["Bus survey"], NAMES, IDS]])
def test_a_first_answer_that_asks_something_is_not_taken_for_the_questions(read, top):
    table = read([*top, ["2024-03-01 09:00:00", "4", "Why are the buses late?"], *ANSWERS])
    assert (len(table.columns["Q2"]), table.questions) == (4, {})


@pytest.mark.parametrize("mark", ["Open-Ended Response", "Réponse ouverte"])
def test_a_survey_monkey_column_is_named_from_both_rows(read, mark):
    table = read(
        [
            ["Respondent ID", "Which lines?", "", "Your rating?", QUESTION],
            ["", "Red", "Blue", "Response", mark],
            *([str(number), "Red", "Blue", "3", comment] for number, comment in enumerate(COMMENTS)),
        ]
    )
    *closed, opened = table.columns
    assert closed == ["Respondent ID", "Which lines? - Red", "Which lines? - Blue", "Your rating?"]
    assert table.columns[opened] == COMMENTS
    assert table.question(table.text_column()).startswith(QUESTION)


def test_a_column_of_question_types_makes_no_second_header_row(read):
    rows = [["Respondent ID", "type", "answer"], *(["7", "Open-Ended Response", comment] for comment in COMMENTS)]
    assert read(rows).columns["answer"] == COMMENTS


@pytest.mark.parametrize("compress", [False, True])
def test_spss_gives_labels_for_codes_and_nothing_for_missing_values(tmp_path, compress):
    pyreadstat.write_sav(
        pd.DataFrame({"area": [1, 2, 99], "stars": [5, 4, None], "q2": COMMENTS}),
        tmp_path / "in.sav",
        column_labels={"q2": QUESTION},
        variable_value_labels={"area": {1: "North", 2: "Süd", 99: "Refused"}, "stars": {1: "Poor", 5: "Excellent"}},
        missing_ranges={"area": [99]},
        compress=compress,
    )
    table = read_table(tmp_path / "in.sav")
    assert table.columns == {"area": ["North", "Süd", ""], "stars": ["5 - Excellent", "4", ""], "q2": COMMENTS}
    assert table.questions == {"q2": QUESTION}


def test_an_spss_file_that_crashes_its_library_is_refused(tmp_path):
    """Its first variable claims to be a string, and has labels for numbers."""
    file, first_type = tmp_path / "in.sav", 180
    pyreadstat.write_sav(
        pd.DataFrame({"stars": [5, 4, 1], "q2": COMMENTS}), file, variable_value_labels={"stars": {1: "Poor"}}
    )
    data = bytearray(file.read_bytes())
    data[first_type] = 255
    file.write_bytes(data)
    with pytest.raises(KpaError, match="damaged SPSS file"):
        read_table(file)


def test_a_row_that_only_looks_like_questions_gets_one_warning(read, caplog):
    rows = [[("North", "South")[row % 2], f"We need {row} more buses"] for row in range(30)]
    read([["Branch", "Q2"], ["Old Town", "Why do you close at five?"], *rows])
    assert caplog.text.count("Line 2 is read as the survey's questions") == 1
