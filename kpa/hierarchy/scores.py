"""What a matrix of pairwise scores must be."""

import numpy as np
from numpy.typing import ArrayLike

from kpa.errors import KpaError

# For scores that come with no threshold of their own: relate a pair that is likelier related than not.
EVEN_ODDS = 0.5


def checked_scores(scores: ArrayLike, size: int) -> np.ndarray:
    """A float copy of `scores`, once they are known to be valid. The diagonal means nothing and becomes 1."""
    try:
        matrix = np.array(scores, dtype=np.float64)
    except (TypeError, ValueError):
        raise KpaError(f"The scores must be a square matrix of numbers, {size} by {size}.") from None
    if size == matrix.size == 0:
        return np.ones((0, 0))
    if matrix.shape != (size, size):
        raise KpaError(
            f"The scores have the shape {matrix.shape}, but {size} key points need a square matrix, {size} by {size}."
        )
    np.fill_diagonal(matrix, 1)
    for faulty, fault in ((np.isnan(matrix), "missing or NaN"), ((matrix < 0) | (matrix > 1), "outside [0, 1]")):
        if faulty.any():
            i, j = np.argwhere(faulty)[0]
            raise KpaError(
                f"The score from key point {i} to {j} is {fault} ({faulty.sum()} in all). "
                "Give every ordered pair a score from 0 to 1."
            )
    return matrix
