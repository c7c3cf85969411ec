import pytest

from kpa.errors import KpaError
from kpa.tables.table import Table

PROSE = [f"We need {count} more buses on this route" for count in range(30)]
DETAILS = {
    "id": [f"c695618c-23e8-{row}" for row in range(30)],
    "time": [f"Wed Apr 27 07:51:{row} PDT 2022" for row in range(30)],
    "question": ["What would you change about the city?"] * 30,
}


def test_a_column_is_found_whatever_its_case_and_spacing():
    assert Table({"Council District": []}).find(" council\u00a0district ") == "Council District"


def test_a_missing_column_is_refused_with_those_that_exist():
    with pytest.raises(KpaError, match=r"no column 'x'.*'id', 'time', 'question'"):
        Table(DETAILS).find("x")


def test_names_that_differ_only_in_case_must_be_spelled_exactly():
    table = Table({"Note": [], "NOTE": []})
    assert table.find("NOTE") == "NOTE"
    with pytest.raises(KpaError, match="Spell it exactly"):
        table.find("note")


@pytest.mark.parametrize("cells", [PROSE, [f"バスを{n}台増やしてください" for n in range(30)]])
def test_the_only_varied_prose_is_the_text_column(cells):
    assert Table({**DETAILS, "q7": cells}).text_column(None) == "q7"


def test_short_answers_are_found_by_their_column_name():
    assert Table({**DETAILS, "Comments": ["Traffic"] * 30}).text_column(None) == "Comments"


def test_two_plausible_columns_need_the_flag():
    table = Table({**DETAILS, "likes": PROSE, "dislikes": PROSE})
    with pytest.raises(KpaError, match=r"columns 'likes', 'dislikes'\. .*--text-column"):
        table.text_column(None)
    assert table.text_column("Likes") == "likes"


SURVEY = Table(
    {
        **DETAILS,
        "Q1": PROSE,
        "Q2": ["Very satisfied indeed", "Not at all"] * 15,
        "Why so?": PROSE,
        "Comments": [""] * 30,
    },
    {"Q1": "What do you like?", "Q2": "id"},
)


def test_a_column_is_found_by_its_question_unless_that_is_the_name_of_another():
    assert (SURVEY.find("what do  you like?"), SURVEY.find("ID")) == ("Q1", "id")


def test_a_question_comes_from_the_file_or_from_a_name_that_asks_one():
    assert list(map(SURVEY.question, ["Q1", "Why so?", "time"])) == ["What do you like?", "Why so?", None]


def test_the_open_columns_are_those_answered_in_peoples_own_words():
    assert SURVEY.open_columns() == ["Q1", "Why so?"]
    with pytest.raises(KpaError, match=r"'Q1' \(What do you like\?\), 'Why so\?'\."):
        SURVEY.text_column()


SHORT = ["Parking", "Hours", "More books", "Wifi", "Cafe", "Toilets"] * 5
RIVALS = {
    "a scale": ["Neither satisfied nor dissatisfied", "Satisfied", "Very satisfied"] * 10,
    "branches": ["North Park Branch", "Central City Library"] * 15,
    "names": [f"Mr {first}{second} Smith" for first in "ABCDEF" for second in "aeiou"],
}


@pytest.mark.parametrize("rival", RIVALS)
def test_short_answers_beat_labels_and_names_and_the_guess_is_named(caplog, rival):
    assert Table({"id": DETAILS["id"], "Q4": RIVALS[rival], "Q5": SHORT}).text_column() == "Q5"
    assert "from the column 'Q5'" in caplog.text


def test_a_few_repeated_sentences_still_beat_short_phrases():
    assert Table({"Q1": ["We need more buses.", "The park is dirty."] * 15, "topic": SHORT}).text_column() == "Q1"


@pytest.mark.parametrize("columns", [{"id": DETAILS["id"], "Q1": PROSE}, {"topic": SHORT, "comment": PROSE}])
def test_a_text_column_that_is_beyond_doubt_brings_no_warning(caplog, columns):
    assert columns[Table(columns).text_column()] == PROSE
    assert not caplog.text


def test_a_placeholder_makes_no_comments_of_a_column_of_numbers():
    assert Table({"response": [*"12345" * 6, "N/A"], "comment": ["Late"] * 31}).text_column() == "comment"


def test_a_name_is_a_question_by_its_mark_or_by_asking_the_reader():
    names = ["Any comments?", "What did you like least", "How can we improve", "What was asked", "However you like"]
    assert [Table({name: []}).question(name) for name in names] == [*names[:3], None, None]
