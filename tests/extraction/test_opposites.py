from dataclasses import replace

import numpy as np
import pytest

from kpa import summarize
from kpa.coding.judges import MatcherJudge
from kpa.extraction.opposites import Opposer
from kpa.extraction.wording import Candidate
from kpa.frame.result import own_rows
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.matching.matcher import Matcher

BAN = ["Ban dogs from the beach", "Dogs should be banned from the beach", "No dogs on the beach please"]
BAN += ["Keep dogs off the beach", "The beach should be free of dogs", "Please ban dogs on the beach"]
ALLOW = ["Allow dogs on the beach", "Dogs should be allowed on the beach", "Let dogs on the beach all year"]
ALLOW += ["Please let us walk our dogs on the beach", "Open the beach to dogs"]


@pytest.fixture(scope="module")
def opposer():
    return Opposer(load_text_scorer(), MatcherJudge("verifier", Matcher.from_pretrained("verifier")))


def opposites(opposer, chosen, *others, closeness=0.5, beside=()):
    """The `others` are worded less and less well."""
    first, *rest = [Candidate(text, 0, text, 1 / place, False) for place, text in enumerate([chosen, *others], 1)]
    chosen = [first, *(replace(first, text=text) for text in beside)]
    found = opposer(chosen, rest[::-1], lambda rows, columns: np.full((len(rows), len(columns)), closeness))
    return [one.text for one in found.values()]


def test_the_best_worded_opposite_is_found_among_the_matches(opposer):
    assert opposites(opposer, *BAN, *ALLOW[:2]) == ALLOW[:1]
    assert opposites(opposer, *BAN) == []
    assert opposites(opposer, BAN[0], *ALLOW, closeness=-0.1) == []


def test_an_opposite_that_was_chosen_in_other_words_is_not_found_again(opposer):
    assert opposites(opposer, BAN[0], ALLOW[0], beside=["More buses"]) == ALLOW[:1]
    assert opposites(opposer, BAN[0], ALLOW[0], beside=[ALLOW[1]]) == []


def test_a_complaint_is_no_opposite_of_the_wish_to_mend_it(opposer):
    assert opposer.scorer.contradict([("The traffic is terrible", "Improve traffic")]) == [True]
    assert opposites(opposer, "Improve traffic", "The traffic is terrible") == []


def test_a_network_that_knows_no_contradiction_finds_none(opposer):
    class Entailment:
        def run(self, pairs, progress):
            return np.ones((len(pairs), 1))

    scorer = replace(opposer.scorer, entailment=Entailment())
    assert opposites(replace(opposer, scorer=scorer), BAN[0], *ALLOW) == []


@pytest.mark.parametrize("options", [{}, {"max_key_points": 3}, {"key_points": BAN[:1], "extend": True}])
def test_opposite_wishes_stand_apart_and_each_counts_only_its_own_comments(options):
    others = ["More buses", "We need more buses", "Run more buses", "Fix the potholes", "Please fill the potholes"]
    summary = summarize([*BAN, *ALLOW, *others], **options)
    rows = {point.text: own for point, own in zip(summary.key_points, own_rows(summary), strict=True)}
    for wish, own in (BAN, set(range(6))), (ALLOW, set(range(6, 11))):
        [found] = [point for point in summary.key_points if point.text.lower() in "|".join(wish).lower()]
        assert found.parent_id is None
        assert rows[found.text] <= own
        assert len(rows[found.text]) >= len(own) - 1
