import pytest

from kpa import KpaError, Matcher, build_hierarchy
from kpa.matching.names import SHIPPED, judge_of, matcher_folder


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


def test_an_unknown_name_is_answered_with_the_shipped_ones(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in "verifer", "the best":
        with pytest.raises(KpaError, match=f"{name}.*shipped models are: default, .* verifier, .*best"):
            Matcher.from_pretrained(name)
    for name in "nli", "text":
        expected = f"no model '{name}'. The shipped models are: default, multilingual. Name one"
        with pytest.raises(KpaError, match=expected):
            build_hierarchy(["a", "b"], scorer=name)


def test_a_hub_id_needs_no_namespace(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **_: tmp_path / name)
    assert matcher_folder("roberta-base") == tmp_path / "roberta-base"
