"""Whether a column's cells are people's own words."""

import re
import unicodedata
from itertools import islice

# Han, kana, Thai, Lao, Khmer and Burmese are written without spaces, so two characters stand in for a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff\u1780-\u17ff\u1000-\u109f"

_PROSE_WORDS = 3
_PROSE_LETTER_SHARE = 0.6  # dates and ids with words in them have less
_PROSE_CELL_SHARE = 0.2  # the rest may be one-word answers and non-answers
_VARIED_VALUES = 20  # a question or a rating label has fewer
_PHRASE_SHARE = 0.1  # names have a few too: "Anne de Vries"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|\S+")


def is_prose(cells: list[str]) -> bool:
    """Whether enough of the filled cells given read as phrases."""
    phrases = (cell for cell in cells if _reads_as_words(cell))
    return any(islice(phrases, int(_PROSE_CELL_SHARE * len(cells)), None))


def _reads_as_words(cell: str, at_least: int = _PROSE_WORDS) -> bool:
    words = _WORD.findall(cell[:100])
    kinds = [unicodedata.category(character)[0] for word in words for character in word]
    letters = kinds.count("L") + kinds.count("M")
    return len(words) >= at_least and letters >= _PROSE_LETTER_SHARE * len(kinds)


def is_varied(cells: list[str]) -> bool:
    """Whether the filled cells given differ more than the options of a closed question do."""
    return len(set(cells)) > min(_VARIED_VALUES, len(cells) / 2)


def is_open(cells: list[str]) -> bool:
    """Whether the filled cells given read as the answers to an open question."""
    return is_prose(cells) and is_varied(cells)


def is_worded(cells: list[str]) -> bool:
    """Whether most of the filled cells given are words, and not ids, dates or numbers."""
    return sum(_reads_as_words(cell, 1) and not re.search(r"[\d@]", cell) for cell in cells) > len(cells) / 2


def has_phrases(cells: list[str]) -> bool:
    """Whether enough of the different cells are like "More books", and not like "North Park"."""
    values = set(cells)
    return sum(_reads_as_words(cell, 2) and not cell.istitle() for cell in values) > _PHRASE_SHARE * len(values)


def has_sentences(cells: list[str]) -> bool:
    """Whether enough of the filled cells given end as a statement does, which labels and names don't."""
    return sum(cell.rstrip().endswith((".", "!", "。", "！")) for cell in cells) > _PROSE_CELL_SHARE * len(cells)
