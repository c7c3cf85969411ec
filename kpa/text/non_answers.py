"""Telling answers from "n/a", "no comment" and "see above"."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache

import regex

from kpa.text import non_answer_wordings as wordings

LONGEST = 120  # characters; nobody takes more to say nothing

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")
_APOSTROPHES = re.compile("['’‘`´]")
_WORD = regex.compile(r"\b[a-z](?:\+\+?|#)(?!\w)|[\p{L}\p{M}\p{N}]+")  # "C++" and "A+" are more than a letter
_CLAUSE_END = re.compile(r"[,;:!?()\n，。、–—]|\s[-/]\s|(?<=\w\w)(?:\.|[-/](?=[^\W\d]{2}))")
_BRACKETED = re.compile(r"\s*[\[(<{].*[\])>}]\s*")
# Long enough that a word one slip away is a misspelling, and no other word that could stand in their place.
_OFTEN_MISSPELT = regex.compile(r"(?:(comments?)|(suggestions?)|(applicable)|(particular)|(nothing)|(anything)){e<=1}")
_SPELT = ("comment", "suggestion", "applicable", "particular", "nothing", "anything")


class NonAnswers:
    """The usual ways of saying nothing, and the user's `own`. Case, accents and punctuation make no difference."""

    def __init__(self, own: Collection[str] = ()) -> None:
        self._own = set(map(_words, own))
        # These are left out before an answer too.
        self.labels = [one.strip() for one in own if one.rstrip().endswith((":", "："))]

    def __contains__(self, text: str) -> bool:
        """Whether the whole of `text` says nothing. "No, the bus is late" is an answer."""
        if not any(map(str.isalpha, text)) or (self._own and _words(text) in self._own):
            return True
        if len(text := text.strip()) > LONGEST:
            return False
        if _BRACKETED.fullmatch(text) and re.fullmatch(wordings.IN_BRACKETS, _words(text)):
            return True
        clauses = _CLAUSE_END.split(text)
        return self._is_one(text) or (len(clauses) > 1 and all(map(self._is_one, clauses)))

    def _is_one(self, text: str) -> bool:
        words = _words(text)
        if words in self._own or (len(words) <= 1 and words.isascii() and not words.isdigit()):
            return True
        return bool(_pattern().fullmatch(words) or _pattern().fullmatch(" ".join(map(_respelt, words.split()))))


def says_none_found(text: str) -> bool:
    return bool(re.match(_compact(wordings.NONE_FOUND), _words(text)))


def _words(text: str) -> str:
    return " ".join(_WORD.findall(_unaccented(_APOSTROPHES.sub("", text).casefold())))


def _unaccented(text: str) -> str:
    return (
        text if text.isascii() else unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    )


@lru_cache(maxsize=50_000)
def _respelt(word: str) -> str:
    found = _OFTEN_MISSPELT.fullmatch(word) if len(word) > 5 else None
    return _SPELT[found.lastindex - 1] if found and found.lastindex else word


@cache
def _pattern() -> re.Pattern[str]:
    any_wording = "|".join([*wordings.WORDINGS.values(), wordings.NONE_FOUND])
    pattern = rf"{wordings.LONE_WORDS}|(?P<key>[a-z])(?P=key){{3,}}"
    pattern += f"|(?:{wordings.BEFORE} ){{0,2}}(?:{any_wording})(?: {wordings.AFTER}){{0,3}}"
    return re.compile(_compact(pattern))


@cache
def _compact(pattern: str) -> str:
    return _unaccented(re.sub(r"\n *", "", pattern))
