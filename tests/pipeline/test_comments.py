"""From a file to its comments, with no model."""

from collections import Counter
from pathlib import Path

import pytest

from kpa.errors import KpaError
from kpa.pipeline.columns import for_column, text_columns
from kpa.pipeline.comments import read_comments
from kpa.pipeline.options import settings_of
from kpa.pipeline.parts import Part, split, split_rows
from kpa.tables.reading import read_table
from kpa.tables.table import Table

CASES = Path(__file__).parent / "cases"
VISITS = {
    "year": ["2023", "2024.0", "2025", ""],
    "Town (1=old)": ["Ayr", "Ely", " AYR", "Ayr"],
    "comment": ["Late bus", "Dirty bus", "Cold bus", "Full bus"],
}


def whole(source, **options):
    table = Table(source) if isinstance(source, dict) else read_table(CASES / source)
    settings = settings_of(options)
    settings = for_column(settings, table, *text_columns(table, [], settings))
    return Part(read_comments(table, settings), settings)


def read(source, **options):
    return whole(source, **options).comments


@pytest.mark.parametrize(
    ("file", "options", "count", "skipped"),
    [
        ("no-break-space.txt", {}, 19, {}),
        ("lost-words.txt", {}, 24, {}),
        ("not-provided.csv", {}, 18, {"non-answer": 18}),
        ("not-provided.csv", {"non_answer": "too many late buses"}, 17, {"non-answer": 19}),
        ("html.csv", {}, 21, {"empty": 2, "non-answer": 1}),
        ("error-cells.xlsx", {}, 14, {"spreadsheet error": 3}),
        ("weight-blank.csv", {"weight_column": "w"}, 12, {"non-answer": 1}),
        ("polis-moderated.csv", {"where": "moderated!=-1"}, 18, {"left out by --where moderated!=-1": 3}),
    ],
)
def test_every_row_is_a_comment_or_skipped_with_its_reason(file, options, count, skipped):
    comments = read(file, **options)
    assert (comments.count, Counter(skip.reason for skip in comments.skipped)) == (count, skipped)


def test_the_models_get_clean_and_whole_sentences():
    assert (19, "Tickets aren't cheap & keep going up.") in read("html.csv").sentence_texts()
    assert (21, "Please run until 9.") in read("lost-words.txt").sentence_texts()
    assert Counter(span.row for span in read("missed-breaks.txt").sentences if span.row > 17) == {18: 2, 19: 3, 20: 2}


def test_a_text_that_swamps_all_others_is_pointed_out():
    comments = read({"comment": ["Type here"] * 20 + VISITS["comment"]})
    assert "20 comments say exactly 'Type here'" in comments.notes[0]


@pytest.mark.parametrize(
    ("file", "options", "sides"),
    [
        ("rating-missing-code.csv", {}, {"negative": 18, "positive": 4, None: 1}),
        ("rating-na.csv", {}, {"negative": 6, "positive": 4, None: 3}),
        ("rating-words.csv", {"side_column": "rating"}, {"negative": 12, None: 6}),
        ("rating-split.csv", {"rating_scale": (5, 1)}, {"negative": 6, "positive": 18}),
        ("qualtrics.csv", {"side_column": "how do you rate the service?"}, {"negative": 18, "positive": 4, None: 1}),
    ],
)
def test_ratings_give_the_sides(file, options, sides):
    assert Counter(read(file, **options).row_sides) == sides


def test_the_parts_of_a_split_share_one_scale_and_know_their_rows():
    file = whole("rating-split.csv")
    parts = dict(split(file, split_rows(read_table(CASES / "rating-split.csv"), "branch", file.settings)))
    assert set(parts["North"].comments.row_sides) == {"negative"}
    assert parts["South"].input_rows == tuple(range(12, 24))


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["YEAR = 2024"], [1]),
        (["year=2023", "year=2025"], [0, 2]),
        (["year!=2023", "year!=2025"], [1, 3]),
        (["year!=", "Town (1=old)=ayr"], [0, 2]),
    ],
)
def test_where_keeps_or_drops_rows(where, kept):
    assert [span.row for span in read(VISITS, where=where).sentences] == kept


def test_dropped_rows_sway_neither_scale_nor_weights_nor_language():
    columns = {
        "ok": ["y", "y", "n", "n", "n"],
        "rating": ["1", "4", "10", "8", "7"],
        "w": ["1", "2", "", "heavy", "-1"],
        "comment": ["Late bus", "Kind staff", "Die Mieten sind zu hoch", "Mehr Radwege für alle", "Es ist zu laut"],
    }
    comments = read(columns, where="ok=y", weight_column="w")
    assert (comments.row_sides[:2], comments.language) == (["negative", "positive"], "en")


def test_a_value_that_where_leaves_out_gets_no_part_and_is_counted():
    file = whole(VISITS, where="year!=2024")
    parts = dict(split(file, split_rows(Table(VISITS), "Town (1=old)", file.settings)))
    assert list(parts) == ["Ayr"]
    assert "1 rows are in no summary" in parts["Ayr"].comments.notes[0]


def test_a_condition_that_drops_nothing_is_pointed_out():
    assert "no row has '2042'" in read(VISITS, where="year!=2042").notes[0]


@pytest.mark.parametrize(
    ("source", "options", "questions"),
    [
        ("qualtrics.csv", {}, {"What should we change about the buses?"}),
        ("surveymonkey.csv", {}, {"What should we change?"}),
        ("surveymonkey.csv", {"question": "How do you rate the service?"}, {"How do you rate the service?"}),
        (VISITS, {"question": "Why?"}, {"Why?"}),
        (
            {"asked": ["Why?", "<b>Where?</b>"], "comment": ["Late bus", "In town"]},
            {"question": "Asked"},
            {"Why?", "Where?"},
        ),
    ],
)
def test_each_row_has_its_question(source, options, questions):
    comments = read(source, **options)
    assert (set(comments.row_questions), len(comments.row_questions)) == (questions, len(comments.texts))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_keypoints": 3}, "Did you mean 'max_key_points'"),
        ({"quiet": True}, "Use progress=False"),
        ({"scorer": "binink"}, "Did you mean 'bininc'"),
        ({"where": "year"}, "COLUMN=VALUE"),
        ({"where": "yaer=2024"}, "no column 'yaer'"),
        ({"where": "year=1999"}, "leaves no rows.*'2023'"),
        ({"rating_scale": "1..5"}, "--side-column"),
        ({"weight_column": "year"}, "data row 4"),
    ],
)
def test_a_mistake_is_named_with_its_way_out(options, message):
    with pytest.raises(KpaError, match=message):
        read(VISITS, **options)


def test_weights_that_cannot_be_summed_are_refused():
    with pytest.raises(KpaError, match="Scale the weights"):
        read({**VISITS, "w": ["1e308"] * 4}, weight_column="w")


@pytest.mark.parametrize(("top", "where"), [(5, [f"rating={number}" for number in range(1, 5)]), (6, "rating!=6")])
def test_rows_chosen_by_their_rating_keep_the_scale_and_a_dropped_code_is_no_part_of_it(top, where):
    table = {"rating": [str(number) for number in range(1, top + 1)] * 3, "comment": ["Late bus"] * 3 * top}
    assert read(table, where=where, side_column="rating").row_sides[:4] == ["negative", "negative", None, "positive"]


def test_a_non_answer_is_left_out_even_where_it_is_split_but_only_where_it_is_whole():
    asked = "Q1. I oppose the plan. Do you?"
    comments = read(
        {"comment": [f"{asked.replace('plan. ', 'PLAN.  ')} It floods.", "I oppose the plan."]}, non_answer=[asked]
    )
    assert [text for _, text in comments.sentence_texts()] == ["It floods.", "I oppose the plan."]


@pytest.mark.parametrize("answer", ["Instagram", "Newspaper", "Google", "Radio"])
def test_one_word_in_a_sparse_column_is_no_other_language(answer):
    assert not read({"comment": [answer, "", ""]}).is_multilingual


def test_several_rows_whose_letters_became_question_marks_get_a_note():
    def notes(*texts, where=()):
        table = Table({"text": list(texts), "id": list(map(str, range(len(texts))))})
        return read_comments(table, settings_of({"text_column": "text", "where": where})).notes

    lost = ["??? ?? ???.", "???? wifi ?? ????", "??，????。"]
    typed = ["???", "??????", "Why???? How????", "Rents rose ?? and buses are late ??"] * 3
    [note] = notes(*lost, *typed)
    assert note.startswith("3 rows are mostly question marks, such as '??? ?? ???.'.")
    assert not notes(*lost[1:], *typed)
    assert "question marks" not in " ".join(notes(*lost, *typed, where=("id!=0",)))


def test_a_non_answer_that_is_only_a_part_of_sentences_gets_a_note():
    texts = ["We are sorry, please call us.", "Type here", "Why must I type here?", "No fault of yours"]
    (note,) = read({"text": texts}, non_answer=["We are sorry", "Type here", "Never said", "fault"]).notes
    assert note.startswith("Nothing was skipped for --non-answer 'We are sorry'")


def test_stars_under_a_foreign_name_give_the_sides():
    assert read({"Étoiles": ["5", "1"], "text": ["Très bien", "Trop cher"]}).row_sides == ["positive", "negative"]
