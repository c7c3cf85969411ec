import pytest

from kpa.data.wordings import labelled_headings
from kpa.extraction.headings import theme_candidates
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models
from kpa.text.casing import Casing

DRIVER = ["The driver was rude", "Very friendly driver", "Driver never knocked", "The driver was polite and helpful"]
DRIVER += ["Our driver is always cheerful", "Rude driver", "The driver threw it over the gate"]
SHOES = ["I ordered shoes for a wedding and they came four days late", "It said delivered but my new shoes never came"]
OTHERS = ["Delivery was late", "Fast delivery", "The tracking never updates", "Nobody answers the phone", "Too dear"]


@pytest.fixture(scope="module")
def readers():
    return Models(Settings(), None, progress=False, shared=False).readers(english=True)


def qualities(readers, sentences):
    return {one.text.lower(): one.quality for one in theme_candidates(sentences, (), Casing(sentences), readers)}


def test_what_people_comment_on_is_a_heading_and_what_they_mention_in_passing_is_not(readers):
    found = qualities(readers, DRIVER + SHOES + OTHERS)
    assert "driver" in found and "shoes" not in found


def test_the_same_word_is_a_heading_where_people_comment_on_it(readers):
    shoes = ["The shoes are too narrow", "Lovely shoes", "Shoes fell apart", "The shoes are comfortable"]
    assert "shoes" in qualities(readers, shoes + OTHERS)


def test_a_subject_is_no_worse_a_heading_for_being_raised_by_a_third_of_the_sentences(readers):
    rest = [f"{text} on day {day}" for text in OTHERS for day in range(20)]
    assert qualities(readers, DRIVER + OTHERS * 3)["driver"] > 0.8 * qualities(readers, DRIVER + rest)["driver"]


def test_sentences_that_share_no_phrase_have_no_heading(readers):
    assert qualities(readers, ["Parking", "Too dear"]) == {}


def test_a_whole_subject_is_a_heading_and_a_part_of_one_is_not(readers):
    sentences = [
        f"{start} {subject}{end}"
        for subject in ("public transport", "economic growth")
        for start, end in (("We need", "."), ("I worry about", " in this town"), ("Invest in", " now"))
    ]
    headings = {one.text for one in theme_candidates(sentences, (), Casing(sentences), readers)}
    assert {"public transport", "economic growth"} <= headings
    assert headings.isdisjoint({"economic", "public", "about", "We need", "Invest in"})


def test_a_name_is_a_heading_where_people_give_it_as_their_whole_answer(readers):
    sentences = [
        "Biden",
        "I worry about Biden",
        "Only Biden can",
        "Things",
        "All the things",
        "Health care",
        "More health care",
    ]

    def headings(answers):
        return {one.text.lower() for one in theme_candidates(sentences, answers, Casing(sentences), readers)}

    assert headings({"biden", "things"}) - headings(()) == {"biden"}


def test_the_labels_are_of_phrases_in_their_sources_and_no_source_is_in_both_splits(data_dir):
    data_dir("labelled")
    train, test = map(labelled_headings, ("train", "test"))
    assert test and not {source.name for source in train} & {source.name for source in test}
    for source in test:
        said = "\n".join(source.comments).lower()
        assert set(source.labels.values()) == {"theme", "vague", "none"} and all(text in said for text in source.labels)
