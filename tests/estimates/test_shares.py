import numpy as np
import pytest

from kpa.errors import KpaError
from kpa.estimates.shares import check_weights, stored_weights


def test_weights_may_have_a_decimal_comma():
    check_weights(cells := [" 0,5", "1,250", "0"], "w")
    np.testing.assert_array_equal(stored_weights(cells), [0.5, 1.25, 0])


@pytest.mark.parametrize("bad", ["", "heavy", "-1", "nan", "inf", "1,250"])
def test_a_bad_weight_is_refused_with_its_row(bad):
    with pytest.raises(KpaError, match=f"data row 2 of column 'w' is '{bad}'"):
        check_weights(["1", bad], "w")


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(KpaError, match="Every weight"):
        check_weights(["0", "0"], "w")
