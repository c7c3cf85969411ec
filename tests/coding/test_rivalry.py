from types import SimpleNamespace

import numpy as np
import pytest

from kpa.coding.heads import Answer, Head
from kpa.coding.rivalry import USUAL_RIVALRY, among_rivals

ALL_ALIKE = SimpleNamespace(embed=lambda texts: np.ones((len(texts), 1)))


def head(wording, value=None):
    return Head(wording, answers=() if value is None else (Answer("No dogs", value, "judge"),))


def share(own, rival):
    [answer] = among_rivals(head("Ban dogs", own), [head("Allow dogs", rival)], ALL_ALIKE).answers
    return np.exp(-answer.rivalry - USUAL_RIVALRY)


def test_a_sentence_goes_to_the_one_of_two_equally_close_wishes_that_the_judge_prefers():
    assert share(0.9, 0) > 0.95
    assert share(0.9, 0.3) + share(0.3, 0.9) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("own", "rival"), [(0.9, None), (0.9, 0.9), (0, 0)])
def test_a_rival_that_was_judged_alike_or_not_at_all_takes_half(own, rival):
    assert share(own, rival) == pytest.approx(0.5, abs=1e-3)
