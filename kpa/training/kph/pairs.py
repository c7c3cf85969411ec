"""What a scorer is trained on."""

from typing import NamedTuple


class Pair(NamedTuple):
    """Two texts, and whether the first supports the second, or is its opposite."""

    specific: str
    general: str
    supports: bool
    opposes: bool = False
