from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.frame.records import Skipped
from kpa.pipeline.comments import split_comments
from kpa.text.casing import Casing
from kpa.text.language import main_language
from kpa.text.sentences import MAX_WORDS
from kpa.text.words import count_words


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


def test_shouting_becomes_sentence_case_and_names_survive():
    casing = Casing(["We like Austin and the DMV", "They said we fix it on time"])
    assert casing.tidy("FIX THE DMV AND I-35 IN AUSTIN !") == "Fix the DMV and I-35 in Austin"
    assert casing.tidy("WE need IT in austin") == "We need IT in Austin"


def test_the_main_language_is_found_even_in_terse_answers():
    assert main_language(["Traffic", "Affordable housing", "More parks", "Property taxes", "Public safety"]) == "en"
    assert main_language(["Die Mieten sind zu hoch", "Mehr Radwege für alle", "The bus is late"]) == "de"
