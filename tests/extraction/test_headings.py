from collections import Counter

import pytest

from kpa.data.wordings import labelled_headings
from kpa.extraction.headings import SAYS_ALONE, theme_candidates
from kpa.text.casing import Casing

DRIVER = ["The driver was rude", "Very friendly driver", "Driver never knocked", "The driver was polite and helpful"]
DRIVER += ["Our driver is always cheerful", "Rude driver", "The driver threw it over the gate"]
SHOES = ["I ordered shoes for a wedding and they came four days late", "It said delivered but my new shoes never came"]
OTHERS = ["Delivery was late", "Fast delivery", "The tracking never updates", "Nobody answers the phone", "Too dear"]


def qualities(readers, sentences):
    """Of every phrase, however poor."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kpa.extraction.headings.LEAST_HEADING", 0)
        return {one.text.lower(): one.quality for one in theme_candidates(sentences, (), Casing(sentences), readers)}


def test_a_word_is_a_better_heading_where_people_comment_on_it_than_where_they_mention_it(readers):
    courier = qualities(readers, DRIVER + SHOES + OTHERS)
    shop = qualities(readers, ["The shoes are narrow", "Lovely shoes", "Shoes fell apart", "Comfy shoes", *OTHERS])
    assert shop["shoes"] > 2 * courier["shoes"] and courier["driver"] > courier["shoes"]


def test_in_a_large_file_the_reading_of_a_phrase_alone_has_half_the_say(readers, monkeypatch):
    def shoes(says):
        monkeypatch.setattr("kpa.extraction.headings.SAYS_ALONE", says)
        return qualities(readers, DRIVER + SHOES + OTHERS)["shoes"]

    in_use, alone = shoes(SAYS_ALONE), shoes({1: 1})
    assert shoes({size / 1000: say for size, say in SAYS_ALONE.items()}) == pytest.approx((in_use + alone) / 2)
    assert alone > 2 * in_use


def test_a_subject_is_no_worse_a_heading_for_being_raised_by_a_third_of_the_sentences(readers):
    few, many = ([f"{text} on day {day}" for text in OTHERS for day in range(days)] for days in (3, 20))
    assert qualities(readers, DRIVER + few)["driver"] > 0.8 * qualities(readers, DRIVER + many)["driver"]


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


def test_the_labels_are_those_that_the_card_counts_and_no_source_is_in_both_splits(data_dir):
    data_dir("labelled")
    train, test = map(labelled_headings, ("train", "test"))
    assert not {source.name for source in train} & {source.name for source in test}
    counts = [Counter(label for source in split for label in source.phrases.values()) for split in (train, test)]
    assert counts == [{"theme": 1689, "vague": 1565, "none": 4839}, {"theme": 249, "vague": 291, "none": 916}]
