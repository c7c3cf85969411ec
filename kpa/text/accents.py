"""Telling a text that was typed without its accents, by how the other comments spell its words."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from kpa.text.words import words_of

_ACCENT = re.compile("[\u0300-\u036f]")  # of Latin, Greek and Cyrillic letters
SHORT = 2  # letters. Such a word is mostly another word without its accent: "a" and "à", "e" and "è".


class Accents:
    def __init__(self, sentences: Iterable[str]) -> None:
        words = [word for sentence in sentences for word in words_of(sentence)]
        self._uses = Counter(map(without_accents, words))
        self._accented = Counter(bare for word in words if (bare := without_accents(word)) != word)

    def chances_of_none_missing(self, texts: Iterable[str]) -> list[float]:
        """Whoever types one accent is trusted with the rest, since "esta" and "está" are both words."""
        return [self._share_without(text) if without_accents(text) == text else 1.0 for text in texts]

    def _share_without(self, text: str) -> float:
        return math.prod(
            1 - self._accented[word] / (self._uses[word] or 1) for word in words_of(text) if len(word) > SHORT
        )


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    bare, accents = _ACCENT.subn("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare) if accents else text
