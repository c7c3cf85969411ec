from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.errors import KpaError
from kpa.summary.candidates import find_candidates, quality
from kpa.summary.casing import Casing
from kpa.summary.language import main_language
from kpa.summary.records import Skipped
from kpa.summary.sentences import MAX_WORDS, count_words, split_comments
from kpa.summary.sides import read_sides


def sentences(text, language="en"):
    return [text[span.start : span.end] for span in split_comments([text], language)[0]]


def letters(text):
    return [character for character in text.casefold() if character.isalnum()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee was kind. The wait was 2.5 hours!", ["Dr. Lee was kind.", "The wait was 2.5 hours!"]),
        ("1. Fix roads 2) More buses\r\n- Lower tax; cut waste", ["Fix roads", "More buses", "Lower tax", "cut waste"]),
        ("🙂 Nice park. Thank you!", ["🙂 Nice park."]),
        ("交通太堵了。房价太高！", ["交通太堵了。", "房价太高！"]),
    ],
)
def test_comments_split_into_their_points(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text", ["N/A", "none.", "No comment", "nothing at this time", "I don’t know", "???", "-", "7", "Keine Angabe"]
)
def test_a_non_answer_is_skipped_with_its_reason(text):
    assert split_comments([" ", text], "en") == ([], [Skipped(0, "empty"), Skipped(1, "non-answer")])


@pytest.mark.parametrize("text", ["No parking", "Nothing works", "Traffic", "None of the lifts work", "贵"])
def test_a_short_answer_is_kept(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize("text", ["the bus is late, and " * 200, "交通太堵" * 500, "ab" * 3000])
def test_a_long_comment_is_split_and_nothing_is_cut(text):
    parts = sentences(text)
    assert max(map(count_words, parts)) <= MAX_WORDS
    assert letters("".join(parts)) == letters(text)


TEXTS = st.lists(
    st.sampled_from(["Bus", "late", "É", "交通", "🙂", " ", ". ", "!", "\n", "\r\n", "; ", "1)", '"', "("])
).map("".join)


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_every_row_has_sentences_or_is_skipped_and_spans_never_overlap(texts):
    spans, skipped = split_comments(texts, "en")
    assert sorted([*{span.row for span in spans}, *(skip.row for skip in skipped)]) == list(range(len(texts)))
    assert all(a.end <= b.start for a, b in pairwise(spans) if a.row == b.row)
    for row, text in enumerate(texts):
        assert "".join(text[span.start : span.end] for span in spans if span.row == row).count("late") == text.count(
            "late"
        )


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Please ", "FIX ", "the ", "I-35 ", "roads", ", ", " and ", "(now)", "!"]), min_size=1
    ).map("".join)
)
def test_a_key_point_is_an_unbroken_piece_changed_only_in_case_and_punctuation(sentence):
    for candidate in find_candidates([sentence]):
        assert "".join(letters(Casing([]).tidy(candidate.text))) in "".join(letters(sentence))


def test_shouting_becomes_sentence_case_and_names_survive():
    casing = Casing(["We like Austin and the DMV", "They said we fix it on time"])
    assert casing.tidy("FIX THE DMV AND I-35 IN AUSTIN !") == "Fix the DMV and I-35 in Austin"
    assert casing.tidy("WE need IT in austin") == "We need IT in Austin"


@pytest.mark.parametrize(
    "worse",
    [
        "Buses",
        "They are too slow",
        "Are the buses too slow?",
        "The buses are slow and rents are high",
        "There is a serious problem",
    ],
)
def test_a_short_whole_single_point_reads_best(worse):
    assert quality(worse, Counter()) < quality("The buses are too slow", Counter())


def test_the_main_language_is_found_even_in_terse_answers():
    assert main_language(["Traffic", "Affordable housing", "More parks", "Property taxes", "Public safety"]) == "en"
    assert main_language(["Die Mieten sind zu hoch", "Mehr Radwege für alle", "The bus is late"]) == "de"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", "3", "5 stars", "", "4,5"], ["negative", None, "positive", None, "positive"]),
        (["4", "5"], ["positive", "positive"]),
        (["-1", "0", "1"], ["negative", None, "positive"]),
        (["0", "1"], ["negative", "positive"]),
        (["5/10", "9/10"], ["negative", "positive"]),
        (["Pro", "con ", ""], ["pro", "con", None]),
    ],
)
def test_sides_are_read_from_ratings_or_stances(values, expected):
    assert read_sides(values, "c") == expected


def test_a_column_of_free_text_gives_no_sides():
    with pytest.raises(KpaError, match="neither ratings nor"):
        read_sides(list("abcdefg"), "c")
