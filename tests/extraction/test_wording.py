import numpy as np
import pytest

import kpa
from kpa.extraction.wording import fluency, point_probe, typicality

SENTENCES = ["Fix the roads", "Please fix the roads", "Roads the fix", "Fix the toll roads", "Buses are late"]


def test_a_phrase_that_others_use_is_more_fluent_than_a_garbled_one():
    usual, garbled = fluency(["Fix the roads", "Roads the fix"], SENTENCES)
    assert usual == 1 > garbled


def test_a_detail_that_its_matches_lack_makes_a_candidate_less_typical():
    matched = np.array([[True, True, True, True, False]] * 2)
    general, detailed = typicality(["Fix the roads", "Fix the toll roads"], SENTENCES, matched)
    assert general > detailed


@pytest.mark.parametrize(
    ("point", "other"),
    [("The mattress is lumpy", "We spent two nights there in May"), ("Lower the bus fares", "That is all for now")],
)
def test_a_claim_or_request_makes_a_point_and_narrative_does_not(point, other):
    embed = kpa.Matcher.from_pretrained().embed
    high, low = point_probe(embed)(embed([point, other]))
    assert high > 0 > low
