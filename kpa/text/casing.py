"""Showing a key point in sentence case, with names and acronyms as the corpus spells them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from kpa.text.words import WORD

_SPACE_BEFORE_MARK = re.compile(r" (?=[,:!?)]|\.(?!\d))")
# Some exports hold text that was cut into tokens: "doesn ' t", "does n't", "the hotel 's".
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) (?:['’] ?(?:t|s|d|m|re|ve|ll)|n['’]t)\b(?![-'’])", re.I)
_INITIALS = re.compile(r"\b[A-Z](?:\.[A-Z])+\b")  # U.S
_SHOUTED_RUN = re.compile(r"\b[A-Z]{2,}(?: [A-Z]+\b){2,}")
_CAPITAL_NEXT = re.compile(r"\s+[A-Z]")
_WITH_DIGITS = re.compile(r"-?\d")


class Casing:
    """Learns each word's usual spelling from the middle of sentences, where they are not shouted."""

    def __init__(self, sentences: Iterable[str]) -> None:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            if not is_shouted(sentence):
                for word in WORD.findall(_SHOUTED_RUN.sub("0", sentence))[1:]:  # a run may open the sentence
                    seen[word.lower()][word] += 1
        self.usual = {word: max(sorted(counts, reverse=True), key=counts.__getitem__) for word, counts in seen.items()}

    def tidy(self, text: str) -> str:
        """The same words, changed only in case, spacing and punctuation."""
        text = _SPLIT_CONTRACTION.sub(lambda found: found[0].replace(" ", ""), text)
        shouted, initials = is_shouted(text), {at for run in _INITIALS.finditer(text) for at in range(*run.span())}

        def respell(found: Any) -> str:
            word = found[0]
            is_code = word.isupper() and _WITH_DIGITS.match(text, found.end())  # I-35
            is_acronym = word.isupper() and len(word) == 2 and not shouted and found.start()  # US, IT
            is_letter = len(word) == 1 and word.isupper() and not _CAPITAL_NEXT.match(text, found.end())  # Gate A
            if is_code or is_acronym or (is_letter and not shouted) or found.start() in initials or word == "I":
                return word
            return self.usual.get(word.lower(), word.lower() if shouted else word)

        tidied = _SPACE_BEFORE_MARK.sub("", " ".join(WORD.sub(respell, text).split())).rstrip(".!,:。！ ")
        is_lower = tidied.partition(" ")[0].islower()
        return re.sub(r"\w", lambda first: first[0].upper(), tidied, count=1) if is_lower else tidied


def is_shouted(text: str) -> bool:
    return sum(map(str.isupper, text)) > sum(map(str.islower, text))
