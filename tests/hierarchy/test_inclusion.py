import numpy as np
import pytest
from scipy import sparse

from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS

# The first key point shares its second and third best sentences with the second, which ranks them 3 and 1.
MATCHES = np.array([[0.9, 0.8, 0.6, 0, 0], [0, 0.6, 1.0, 0.7, 0.5], [0, 0, 0, 0, 0]])
LIN = (1.4 + 1.6) / (2.3 + 2.8)
WORKED_OUT = {
    "bininc": (2 / 3, 2 / 4),
    "weedsprec": (1.4 / 2.3, 1.6 / 2.8),
    "clarkede": (1.2 / 2.3, 1.2 / 2.8),
    "binc": ((LIN * 1.4 / 2.3) ** 0.5, (LIN * 1.6 / 2.8) ** 0.5),
    "apinc": ((1 / 2 * 2 / 5 + 2 / 3 * 4 / 5) / 3, (1 * 1 / 4 + 2 / 3 * 2 / 4) / 4),
}
each_scorer = pytest.mark.parametrize("name", INCLUSION_SCORERS)


@each_scorer
@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.coo_matrix])
def test_scores_equal_values_worked_out_from_the_formulas(name, layout):
    scores = INCLUSION_SCORERS[name](layout(MATCHES))
    assert (scores[0, 1], scores[1, 0]) == pytest.approx(WORKED_OUT[name])
    assert not scores[2].any() and not scores[:, 2].any()


@each_scorer
def test_a_pairs_score_is_in_range_and_ignores_other_key_points(name):
    matches = sparse.random_array((6, 40), density=0.5, rng=0, format="csr")
    scores = INCLUSION_SCORERS[name](matches)
    assert scores.min() >= 0 and scores.max() <= 1
    assert INCLUSION_SCORERS[name](matches[[4, 2]])[0, 1] == pytest.approx(scores[4, 2])


@each_scorer
def test_a_stored_zero_is_no_match_and_stays_in_the_callers_matrix(name):
    matches = sparse.csr_array(([1.0, 0.0], ([0, 1], [0, 0])))
    assert INCLUSION_SCORERS[name](matches)[0, 1] == 0
    assert matches.nnz == 2
