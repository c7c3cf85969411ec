import numpy as np
import pytest

from kpa.extraction.coverage import typicality
from kpa.extraction.wording import are_subjects, point_candidates
from kpa.pipeline.extracting import POOR
from kpa.text.casing import Casing


@pytest.mark.parametrize(
    "worse",
    [
        "Buses",
        "They are too slow",
        "Are the buses too slow?",
        "The buses are slow and rents are high",
        "There is a serious problem",
        "The buses are slower than the",
        "We spent two nights there in May",
        "That is all for now",
    ],
)
def test_a_short_whole_single_point_reads_best(readers, worse):
    texts = ["The buses are too slow", worse]
    quality = {one.text: one.quality for one in point_candidates(texts, Casing(texts), readers)}
    assert quality[worse] < quality["The buses are too slow"]


@pytest.mark.parametrize(
    ("named", "alike"),
    [
        ("Brenda is rude", "Reception is rude"),
        ("Martin Kessler bullies junior staff", "Managers bully junior staff"),
        ("Ahmed was very helpful", "Vodafone was very helpful"),
        ("More shifts with Dr Okafor", "More trams in Leeds"),
    ],
)
def test_a_private_persons_name_is_passed_over_but_not_a_brand_or_a_place(readers, named, alike):
    quality = {one.text: one.quality for one in point_candidates([named, alike], Casing([]), readers)}
    assert quality[named] < POOR < quality[alike]


def test_a_label_is_a_subject_unless_it_makes_a_claim_or_request(readers):
    subjects, points = ["Parking", "cars/transport", "Health care"], ["Parking is too expensive", "Lower the bus fares"]
    assert are_subjects(subjects + points, readers.heads) == [True] * 3 + [False] * 2


def test_a_detail_that_its_matches_lack_makes_a_candidate_less_typical():
    holders = {"fix": [0, 1, 2, 3], "road": [0, 1, 2, 3], "toll": [3]}
    general, detailed = typicality(["Fix roads", "Fix toll roads"], holders, np.array([[1, 1, 1, 1, 0]] * 2))
    assert general > detailed
