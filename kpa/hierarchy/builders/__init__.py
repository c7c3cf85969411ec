"""The four ways from pairwise scores to a forest (Cattan et al. 2023).

A builder takes an [n, n] array with n >= 1, whose diagonal it ignores, and a threshold.
"""

from collections.abc import Callable

import numpy as np

from kpa.errors import KpaError
from kpa.hierarchy.builders.greedy import greedy, greedy_gs
from kpa.hierarchy.builders.reduced_forest import reduced_forest
from kpa.hierarchy.builders.tncf import tncf
from kpa.hierarchy.forest import Forest

Builder = Callable[[np.ndarray, float], Forest]

BUILDERS: dict[str, Builder] = {
    "reduced_forest": reduced_forest,
    "tncf": tncf,
    "greedy": greedy,
    "greedy_gs": greedy_gs,
}


def find_builder(name: str) -> Builder:
    """The builder of that name, or an error that lists them."""
    if not isinstance(name, str) or name not in BUILDERS:
        raise KpaError(f"There is no builder {name!r}. Choose from {', '.join(BUILDERS)}.")
    return BUILDERS[name]
