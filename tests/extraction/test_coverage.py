import numpy as np
import pytest

from kpa.extraction.coverage import with_nearest


@pytest.mark.parametrize(
    ("scores", "counts", "matched"),
    [
        ([1, -0.2, -0.4, -0.5], [1, 1, 1, 1], [0, 1, 2]),
        ([1, -0.2, -0.9, -1], [1, 1, 1, 1], [0, 1]),  # too far, and on another side
        ([1, -0.2, -0.4, -0.5], [3, 1, 1, 1], [0]),  # said often enough as it is
        ([1, -0.2, -0.4, -0.5], [1, 9, 1, 1], [0, 1]),
        ([1, 0.3, 0.1, -0.1], [1, 1, 1, 1], [0, 1, 2]),
        ([1, -0.2], [1, 1], [0, 1]),
    ],
)
def test_a_candidate_with_few_matches_takes_in_its_nearest_sentences(scores, counts, matched):
    [loose] = with_nearest(np.array([scores], np.float32), np.array(counts), 2)
    assert np.flatnonzero(loose >= 0).tolist() == matched
    assert loose.max() == 1
