import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kpa
from kpa.data.wordings import labelled_cores
from kpa.extraction.cores import MOST_WORDS, core_candidates, runs_of
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models
from kpa.text.casing import Casing

NOISE = [
    "Right from our first night there the room was noisy because of the bins being emptied below it",
    "My wife could not get any sleep at all as our room was so noisy with the lift right next door",
    "What spoilt the whole weekend for the two of us was how noisy the room got after the bars shut",
    "We asked twice to be moved away from the loud noise that kept coming through the bedroom wall",
]
PRAISE = [
    f"The {what} was {how}" for what in ("breakfast", "location", "pool") for how in ("great", "lovely", "superb")
]


@pytest.fixture(scope="module")
def readers():
    return Models(Settings(), None, progress=False, shared=False).readers()


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Bus", "isn't", "İ", "half-", "9", "|", " ", " ", ", ", "😡"]), max_size=30).map("".join)
)
def test_a_run_is_a_short_piece_of_its_sentence_without_a_mark(sentence):
    for run in runs_of(sentence):
        assert run.text in sentence and 1 <= len(run.words) <= MOST_WORDS and not set(run.text) & set(",|😡")


@pytest.mark.parametrize(
    ("sentence", "core"),
    [
        ("I have to say that the seats were uncomfortable for someone of my height", "seats were uncomfortable"),
        (
            "My only gripe is that the instructions are not clear when you get to step nine",
            "instructions are not clear",
        ),
    ],
)
def test_the_best_core_is_the_complaint(sentence, core, readers):
    sentences = ["The staff were rude to us", sentence]
    best = max(core_candidates(sentences, [1], Casing(sentences), readers), key=lambda one: one.quality)
    assert (best.text.removeprefix("the "), best.sentence) == (core, 1)
    assert core_candidates(sentences, [], Casing(sentences), readers) == []


def test_what_a_writer_denies_is_no_core(readers):
    sentences = ["I don't think the course is too hard but the exams are unfair"]
    found = core_candidates(sentences, [0], Casing(sentences), readers)
    assert {one.text for one in found} & {"the course is too hard", "the exams are unfair"} == {"the exams are unfair"}


def test_a_complaint_that_nobody_put_briefly_gets_a_brief_key_point():
    summary = kpa.summarize(NOISE + PRAISE, progress=False)
    [point] = [point for point in summary.key_points if point.side == "negative"]
    assert "room was noisy" in point.text.lower() and len(point.text.split()) <= 4 and point.comments >= 3


def test_the_labels_point_at_the_texts_that_were_read():
    sources = labelled_cores()
    assert sum(len(source.cores) for source in sources) > 4500 and sum(len(source.runs) for source in sources) > 5000
