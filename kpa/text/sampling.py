"""Samples that don't depend on the order of rows."""

import heapq
import zlib
from collections.abc import Iterable


def stable_sample(texts: Iterable[str], size: int) -> list[str]:
    """At most `size` distinct texts, as good as random, and the same in every run."""
    return heapq.nsmallest(size, set(texts), key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
