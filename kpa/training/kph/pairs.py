"""What a scorer is trained on."""

from typing import NamedTuple


class Pair(NamedTuple):
    """Two texts, and whether the first supports the second."""

    specific: str
    general: str
    supports: bool
