"""Showing a key point in sentence case, with names and acronyms as the corpus spells them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from kpa.text.words import WORD

_SPACE_BEFORE_MARK = re.compile(r" (?=[,:!?)]|\.(?!\d))")
# Some exports hold text that was cut into tokens: "doesn ' t", "does n't", "the hotel 's".
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) (?:['’] ?(?:t|s|d|m|re|ve|ll)|n['’]t)\b(?![-'’])", re.I)
_INITIALS = re.compile(r"\b[A-Z](?:\.[A-Z])+\b")  # U.S
_SHOUTED_RUN = re.compile(r"\b[A-Z]{2,}(?: [A-Z]+\b){2,}")
_SHORT = re.compile(r"([A-Z]{2,5})\W*")
_CAPITAL_NEXT = re.compile(r"\s+[A-Z]")
_WITH_DIGITS = re.compile(r"-?\d")
_ALSO_WORDS = ("IT", "US")  # which other sentences mostly spell in lower case
TURKISH = 0.25  # of the sentences, that have a dotless i


class Casing:
    """Learns each word's usual spelling from the middle of sentences, where they are not shouted."""

    def __init__(self, sentences: Sequence[str]) -> None:
        is_turkish = sum("ı" in sentence or "İ" in sentence for sentence in sentences) > TURKISH * len(sentences)
        self._small = str.maketrans({"İ": "i", "I": "ı" if is_turkish else "i"})
        self._capital = str.maketrans({"i": "İ"} if is_turkish else {})
        calm = [WORD.findall(_SHOUTED_RUN.sub("0", sentence)) for sentence in sentences if not is_shouted(sentence)]
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for word, times in Counter(word for words in calm for word in words[1:]).items():  # a run may be the first
            seen[self._lower(word)][word] = times
        self.usual = {word: max(sorted(counts, reverse=True), key=counts.__getitem__) for word, counts in seen.items()}
        self._lone_acronyms = set(_ALSO_WORDS)
        if 2 * len(calm) > len(sentences):  # a short answer that is only ever in capitals
            plain = self.usual.keys() | {self._lower(words[0]) for words in calm if words and not words[0].isupper()}
            short = (found[1] for found in map(_SHORT.fullmatch, sentences) if found)
            self._lone_acronyms |= {word for word in short if word.lower() not in plain}

    def tidy(self, text: str) -> str:
        """The same words, changed only in case, spacing and punctuation."""
        if text in self._lone_acronyms:
            return text
        text = _SPLIT_CONTRACTION.sub(lambda found: found[0].replace(" ", ""), text)
        shouted, initials = is_shouted(text), {at for run in _INITIALS.finditer(text) for at in range(*run.span())}

        def respell(found: Any) -> str:
            word = found[0]
            is_code = word.isupper() and _WITH_DIGITS.match(text, found.end())  # I-35
            is_acronym = word.isupper() and len(word) == 2 and not shouted and (found.start() or word in _ALSO_WORDS)
            is_letter = len(word) == 1 and word.isupper() and not _CAPITAL_NEXT.match(text, found.end())  # Gate A
            if is_code or is_acronym or (is_letter and not shouted) or found.start() in initials or word == "I":
                return word
            return self.usual.get(self._lower(word), self._lower(word) if shouted else word)

        tidied = _SPACE_BEFORE_MARK.sub("", " ".join(WORD.sub(respell, text).split())).rstrip(".!,:。！ ")
        is_lower = tidied.partition(" ")[0].islower()
        return re.sub(r"\w", lambda first: self._upper(first[0]), tidied, count=1) if is_lower else tidied

    def _lower(self, word: str) -> str:
        return word.translate(self._small).lower()

    def _upper(self, letter: str) -> str:
        return letter.translate(self._capital).upper()


def is_shouted(text: str) -> bool:
    return 2 * sum(map(str.isupper, text)) > sum(map(str.isalpha, text))


def unshouted(text: str) -> str:
    """A cased tokenizer breaks capitals into pieces, which are slow to read and mean little."""
    return text.capitalize() if " " in text and is_shouted(text) else text


def cased_alike(sentence: str, label: str, rarity: Callable[[str], tuple[int, ...]]) -> tuple[str, str]:
    """Where they case a word differently, beyond its first letter, both take the commoner way.

    To a cased network, "nhs" is not "NHS", and "TESCO" is not "Tesco". But a label's "LED" is no way to write "led".
    """
    labelled, agreed = {word.lower(): word for word in WORD.findall(label)}, dict[str, str]()
    for word in WORD.findall(sentence):
        other = labelled.get(word.lower(), word)
        if other[1:] == word[1:]:
            continue
        commoner = min(other, word, key=rarity)
        if commoner == other or not other.isupper():
            agreed[word] = agreed[other] = commoner
    respelt = partial(WORD.sub, lambda found: agreed.get(found[0], found[0]))
    return (respelt(sentence), respelt(label)) if agreed else (sentence, label)
