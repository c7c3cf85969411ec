from kpa.frame.decisions import Decisions


def test_an_audited_no_outlasts_a_merge_only_if_it_covered_every_part():
    audited = {"both": {"K1": False, "K2": False}, "one": {"K1": False}, "yes": {"K1": True}}
    carried = Decisions(audited=audited).carried({"K1": ["K1", "K2"]})
    assert carried.final == {"both": {"K1": False}, "one": {}, "yes": {"K1": True}}
