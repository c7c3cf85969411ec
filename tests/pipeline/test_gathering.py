from dataclasses import replace

import pytest

import kpa
from kpa.coding.encoder import Encoder
from kpa.frame.records import THEME, KeyPoint
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.matching.loading import load_model
from kpa.pipeline.gathering import gathered, proposals
from kpa.pipeline.roots import MOST_ROOTS
from tests.pipeline.trees import counted

ROOTS = ["Traffic", "Buses", "Schools", "Bicycles", "Taxes"]


@pytest.fixture(scope="module")
def scorer():
    return load_text_scorer()


def themes(texts, rows, **options):
    points, evidence = counted(*((THEME, None, own) for own in rows), **options)
    return [replace(point, text=text) for point, text in zip(points, texts, strict=True)], evidence


def proposed(scorer, phrases, size=50):
    points, evidence = themes(ROOTS, [range(n * size, (n + 1) * size) for n in range(len(ROOTS))])
    encoder = Encoder(load_model("default", None, "auto"), None, None, progress=False)
    found = proposals(points, evidence, [KeyPoint(0, text) for text in phrases], encoder, scorer)
    return {phrase.text: {ROOTS[id] for id in ids} for phrase, ids in found}


def test_a_phrase_is_proposed_for_the_roots_that_are_parts_of_it(scorer):
    found = proposed(scorer, ["Education", "Transportation", "Weather", "buses"])
    assert found == {"Transportation": {"Traffic", "Buses", "Bicycles"}}


def test_of_two_phrases_for_the_same_roots_one_is_proposed(scorer):
    assert len(proposed(scorer, ["Transportation", "Transport"])) == 1


def test_the_subject_of_the_whole_file_is_not_proposed(scorer):
    assert proposed(scorer, ["Transportation"], size=100)
    assert not proposed(scorer, ["Transportation"], size=101)


@pytest.mark.parametrize(
    ("own", "share", "inside"),
    [
        (range(60), 0.1, {0, 1, 2}),
        (range(50), 0.1, {0, 1}),
        ([*range(30), *range(100, 130)], 0.1, set()),  # one root is too few
        (range(60), 0.6, set()),  # it would be left out as the file's subject, with all that was merged into it
    ],
)
def test_a_theme_gathers_the_roots_whose_sentences_it_mostly_counts(scorer, own, share, inside):
    rows = [range(20), range(20, 40), range(40, 60), own]
    tree = themes(["Traffic", "Buses", "Bicycles", "Transportation"], rows, share=share)
    assert gathered(*tree, {0, 1, 2}, scorer) == inside


def test_a_theme_that_counts_little_more_than_one_root_gathers_none(scorer):
    tree = themes(["Buses", "Bicycles", "Transportation"], [range(50), range(50, 55), range(55)])
    assert not gathered(*tree, {0, 1}, scorer)


def test_a_town_survey_has_its_ways_of_travel_under_one_root(data_dir):
    summary = kpa.summarize(data_dir("comments") / "bowling-green.csv", progress=False)
    roots = [point for point in summary.key_points if point.parent_id is None]
    [transport] = [point for point in roots if point.text == "Transportation"]
    below = {point.text for point in summary.key_points if point.parent_id == transport.id}
    assert "Traffic" in below and any("public transportation" in text.lower() for text in below)
    assert len(roots) <= MOST_ROOTS
