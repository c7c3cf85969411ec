"""Finding the copies of one text, such as a campaign's letter or a footer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kpa.frame.records import Span
from kpa.text.words import count_words

COPIED_WORDS = 8  # several people don't hit on a sentence this long by chance


def rows_by_sentence(texts: Sequence[str], sentences: Iterable[Span], least: float) -> dict[str, set[int]]:
    """For those that `least` rows or more have word for word."""
    rows = defaultdict(set)
    for span in sentences:
        rows[texts[span.row][span.start : span.end]].add(span.row)
    return {text: own for text, own in rows.items() if len(own) >= least}


def is_long(sentence: str) -> bool:
    return count_words(sentence) >= COPIED_WORDS
