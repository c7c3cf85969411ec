import pytest

from kpa.text.casing import Casing


@pytest.mark.parametrize("text", ["The U.S. should help", "U.S.A. first", "Move to D.C"])
def test_initials_keep_their_capitals(text):
    assert Casing(["Well, it's a pity", "We'd pick option c or u"]).tidy(text) == text


@pytest.mark.parametrize(
    ("text", "tidied"), [('"free" wifi is slow', '"Free" wifi is slow'), ("5am buses", "5am buses"), ("(é)", "(É)")]
)
def test_the_capital_comes_after_an_opening_mark(text, tidied):
    assert Casing([]).tidy(text) == tidied
