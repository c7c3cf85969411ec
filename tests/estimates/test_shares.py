import numpy as np
import pytest

from kpa.errors import KpaError
from kpa.estimates.shares import read_weights


def test_weights_may_have_a_decimal_comma():
    np.testing.assert_array_equal(read_weights([" 0,5", "1,250", "0"], "w"), [0.5, 1.25, 0])


@pytest.mark.parametrize("bad", ["", "heavy", "-1", "nan", "inf", "1,250"])
def test_a_bad_weight_is_refused_with_its_row(bad):
    with pytest.raises(KpaError, match=f"data row 2 of column 'w' is '{bad}'"):
        read_weights(["1", bad], "w")


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(KpaError, match="Every weight"):
        read_weights(["0", "0"], "w")
