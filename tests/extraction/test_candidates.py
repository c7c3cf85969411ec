from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kpa.extraction.candidates import find_candidates, quality

from kpa.text.casing import Casing


def letters(text):
    return [character for character in text.casefold() if character.isalnum()]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Please ", "FIX ", "the ", "I-35 ", "roads", ", ", " and ", "(now)", "!"]), min_size=1
    ).map("".join)
)
def test_a_key_point_is_an_unbroken_piece_changed_only_in_case_and_punctuation(sentence):
    for candidate in find_candidates([sentence]):
        assert "".join(letters(Casing([]).tidy(candidate.text))) in "".join(letters(sentence))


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


@pytest.mark.parametrize(
    ("sentence", "wording"),
    [
        ("First aid kits are missing.", "First aid kits are missing"),
        ("Second hand books cost too much", "Second hand books cost too much"),
        ("Plus sizes sell out", "Plus sizes sell out"),
        ("Overall quality is poor", "Overall quality is poor"),
        ("So many buses are late", "So many buses are late"),
        ("I feel very unsafe", "I feel very unsafe"),
        ("First, fix the roads please!", "fix the roads"),
        ("So the buses are late…", "the buses are late"),
        ("I think that fares are high", "fares are high"),
        ("😡 Fares are too high 😡", "Fares are too high"),
    ],
)
def test_only_words_that_add_nothing_are_trimmed(sentence, wording):
    assert [candidate.text for candidate in find_candidates([sentence]) if candidate.is_whole] == [wording]
