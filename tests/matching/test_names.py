import pytest

from kpa.matching.names import SHIPPED, judge_of


@pytest.mark.parametrize(
    ("matcher", "english", "judge"),
    [
        ("default", True, "verifier"),
        ("accurate", True, "accurate-verifier"),
        ("accurate", False, "multilingual-verifier"),
        ("someone/else", True, "verifier"),
        ("multilingual", True, "multilingual-verifier"),
        ("default", False, "multilingual-verifier"),
        ("someone/else", False, "multilingual-verifier"),
    ],
)
def test_the_judge_suits_the_matcher_and_can_read_the_comments(matcher, english, judge):
    assert judge_of(matcher, multilingual=not english) == judge
    assert judge in SHIPPED
