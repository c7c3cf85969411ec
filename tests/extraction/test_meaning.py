from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kpa
from kpa.data.wordings import labelled_parts
from kpa.extraction.meaning import as_meant, cut_features
from kpa.extraction.wording import Candidate


def quality(sentence, part, *, is_subject=False):
    [one] = as_meant([Candidate(part, 0, part, 1.0, is_subject)], [sentence])
    return one.quality


@pytest.mark.parametrize(
    ("part", "keeps", "spoils"),
    [
        ("create jobs", "{}, above all for the young", "A new stadium will bring visitors and {}"),
        ("the buses are late", "I walk to work because {}", "I would complain if {}"),
    ],
)
def test_the_same_words_count_for_less_where_the_cut_changes_their_meaning(part, keeps, spoils):
    assert quality(spoils.format(part), part) < quality(keeps.format(part), part)


def test_a_whole_sentence_and_a_subject_lose_nothing():
    sentence = "And it cuts pollution."
    whole = Candidate("it cuts pollution", 0, sentence, 0.5, is_subject=False)
    assert as_meant([whole], [sentence]) == [whole] and as_meant([], []) == []
    assert quality("Noise and air pollution", "air pollution", is_subject=True) == 1


def test_a_part_is_not_found_inside_a_longer_word():
    assert {"after too", "before for"} <= cut_features("The hotel was too hot for us", "hot").keys()


@settings(derandomize=True, deadline=None)
@given(st.text("aİ-' ,😡", max_size=12), st.integers(0, 12), st.integers(0, 12))
def test_any_cut_leaves_some_of_the_quality(sentence, start, end):
    assert 0 < quality(sentence, sentence[start:end]) <= 1


def test_a_summary_passes_over_a_statement_that_would_read_as_a_request():
    """Without the head, the key point is "Reduce traffic accidents"."""
    comments = [
        "Speed cameras would slow the drivers down and reduce traffic accidents",
        "Cameras can make drivers think and reduce traffic accidents on every road",
        "There are fewer traffic accidents with cameras",
    ]
    comments += [f"The {what} are {how} high" for what in ("fines", "fees") for how in ("too", "very", "so", "rather")]
    points = kpa.summarize(comments, sides="never", progress=False).key_points
    assert ["cameras" in point.text.lower() for point in points if "accidents" in point.text] == [True]


def test_the_labels_point_at_parts_of_their_sentences():
    parts = labelled_parts()
    assert Counter(one.label for one in parts) == {"kept": 8154, "changed": 477, "broken": 899}
    assert all("".join(one.text.split()) in "".join(one.sentence.split()) for one in parts)
