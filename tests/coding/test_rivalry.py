from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import logit

from kpa.coding.heads import ANALYST, Answer, Head
from kpa.coding.rivalry import (
    ALONE,
    BOLDNESS,
    FOR_SIDE,
    FOR_SIDE_IF_THOROUGH,
    USUAL_FOR_POINT,
    USUAL_FOR_THEME,
    Rivalry,
)

TEXTS = ["No dogs", "More bins", "More benches", "Mow the grass"]


def head(wording, *values, by="judge"):
    return Head(wording, answers=tuple(Answer(text, value, by) for text, value in zip(TEXTS, values, strict=True)))


def rivalries(*rivals, side=None, is_theme=False, is_supplied=False):
    """Of a head's answers, where all texts are equally close, and a fitted head says just what it was told last."""
    sides = {None: np.ones(len(TEXTS), bool), "positive": np.array([False, False, True, True])}
    fitter = SimpleNamespace(
        corpus=SimpleNamespace(texts=TEXTS, questions=[""] * len(TEXTS), on_side=sides.get, reads=bool),
        encoder=SimpleNamespace(embed=lambda texts: np.ones((len(texts), 1))),
        fit=lambda head: [answer.value for answer in head.answers[-len(TEXTS) :]],
        logits=logit,
    )
    own, sided = head("Ban dogs", 0.5, 0.5, 0.5, 0.5), [(rival, side) for rival in rivals]
    settled = Rivalry(fitter).among(own, None, sided, is_theme=is_theme, is_supplied=is_supplied)
    return [answer.rivalry for answer in settled.answers]


def test_a_rival_that_claims_nothing_changes_nothing():
    assert rivalries(head("Allow dogs", 0, 0, 0, 0)) == rivalries() == [-USUAL_FOR_POINT] * len(TEXTS)


def test_a_theme_is_allowed_less_than_a_point():
    assert [-USUAL_FOR_THEME] * len(TEXTS) == rivalries(is_theme=True) > rivalries()


def test_a_supplied_entry_must_fit_more_closely_only_where_its_rivals_claim_little():
    assert rivalries(is_supplied=True) == pytest.approx([ALONE - USUAL_FOR_POINT] * len(TEXTS))
    upkeep = head("Upkeep", 0, 0, 1, 1)
    assert rivalries(upkeep, is_supplied=True) == rivalries(upkeep)


def rivalry_alone(asked, side=None):
    """Of a head whose judge read that many of 100 sentences."""
    texts = list(map(str, range(100)))
    fitter = SimpleNamespace(
        corpus=SimpleNamespace(texts=texts, questions=[""] * 100, on_side=lambda _: np.ones(100, bool), reads=bool),
        encoder=SimpleNamespace(embed=lambda texts: np.ones((len(texts), 1))),
    )
    own = Head("Ban dogs", answers=tuple(Answer(text, 0.5, "judge") for text in texts[:asked]))
    return Rivalry(fitter).among(own, side, [], is_theme=False, is_supplied=False).answers[0].rivalry


@pytest.mark.parametrize(("asked", "unread"), [(40, 0), (80, 0.2), (100, 0)])
def test_a_thorough_head_is_allowed_less_the_more_sentences_its_judge_never_read(asked, unread):
    assert rivalry_alone(asked) == pytest.approx(BOLDNESS * unread - USUAL_FOR_POINT)


@pytest.mark.parametrize(("asked", "more"), [(40, FOR_SIDE), (80, FOR_SIDE_IF_THOROUGH), (100, FOR_SIDE_IF_THOROUGH)])
def test_a_complaint_is_allowed_more_than_a_point_with_no_side(asked, more):
    assert rivalry_alone(asked) - rivalry_alone(asked, "negative") == pytest.approx(more)


def test_a_rival_that_claims_everything_takes_half():
    assert rivalries(head("The park", 1, 1, 1, 1)) == pytest.approx(
        [np.log(2) - USUAL_FOR_POINT] * len(TEXTS), abs=1e-3
    )


def test_a_sentence_that_the_rivals_leave_gains_by_how_much_of_the_file_they_take():
    few, most = rivalries(head("Bins", 0, 1, 0, 0)), rivalries(head("Bins", 0, 1, 0, 0), head("Upkeep", 0, 0, 1, 1))
    assert most[0] < few[0] < -USUAL_FOR_POINT < most[1] < few[1]


def test_a_rival_has_no_claim_to_the_other_side():
    assert rivalries(head("A fine park", 1, 1, 1, 1), side="positive") == rivalries(head("A fine park", 0, 0, 1, 1))


def test_what_the_analyst_taught_a_rival_is_no_claim():
    judged = head("Bins", 0, 1, 0, 0)
    taught = Head("Bins", answers=judged.answers + head("Bins", 1, 1, 1, 1, by=ANALYST).answers)
    assert rivalries(taught) == rivalries(judged)
