"""What the wording heads see of a text beside its embedding: its form, and how the other comments bear it out."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kpa.extraction.phrases import Phrase
from kpa.extraction.pieces import Piece, has_several_parts
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH
from kpa.text.words import count_words, words_of

_MARK = re.compile(r"[^\w\s]|\d")
USUAL_SHARE = 0.1  # of a word's uses that open a sentence, or close one
STRESS = 2.0  # the value of a telling feature, which frees its weight from much of the penalty
LENGTHS = (1, 2, 3, 5, 7, 9, 11, 13, 16, 20)


def form_features(text: str) -> dict[str, float]:
    """An embedding hardly shows whether a text is whole, so its first and last words are named."""
    words, length = words_of(text) or [""], count_words(text)
    names = [
        *(f"over {limit} words" for limit in LENGTHS if length > limit),
        *(f"mark {'0' if mark.isdigit() else mark}" for mark in _MARK.findall(text)),
        f"first {words[0]}",
        f"first -{words[0][-2:]}",
        f"first two {' '.join(words[:2])}",
        *(f"last -{words[-1][-size:]}" for size in (1, 2, 3)),
        f"last's length {min(len(words[-1]), 4)}",
    ]
    has = dict.fromkeys((f"has {word}" for word in words), 2 / math.sqrt(len(words)))
    return dict.fromkeys(names, 1.0) | has | {f"last {words[-1]}": STRESS, "repeats": len(words) - len(set(words))}


def written_features(text: str) -> dict[str, float]:
    """For a label that an analyst or an expert wrote, which no comment bears out."""
    return form_features(text) | {"written": 1.0}


class Usage:
    """How many of the sentences have each word, and each two in a row. A typo, a name or garbled text has few."""

    def __init__(self, sentences: Sequence[str], language: str = ENGLISH) -> None:
        self._sentences, self._language = sentences, language
        words = [words_of(sentence) or [""] for sentence in sentences]
        self._uses = Counter(unit for own in words for unit in {*own, *pairwise(own)})
        self._firsts, self._lasts = Counter(own[0] for own in words), Counter(own[-1] for own in words)

    def of_piece(self, piece: Piece) -> dict[str, float]:
        words, sentence = words_of(piece.text) or [""], self._sentences[piece.sentence]
        shared = [self._uses[pair] > 1 for pair in pairwise(words)]
        return form_features(piece.text) | {
            f"cut before {piece.before}": 1.0,
            f"cut after {piece.after}": 1.0,
            "opens in lower case": not piece.before and sentence[0].islower(),
            "closes on a pause": not piece.after and sentence[-1] in ",:，",
            "closes on a stop": not piece.after and sentence[-1] in ".!。！",
            "share of its own": sum(self._uses[word] <= 1 for word in words) / len(words),
            "words of its own": min(3, sum(self._uses[word] <= 1 for word in words)),
            "a usual start": self._log_share(self._firsts, words[0], is_own=not piece.before),
            "a usual end": self._log_share(self._lasts, words[-1], is_own=not piece.after),
            "several parts": STRESS * has_several_parts(piece.text, self._language),
            "an open bracket": STRESS * (piece.text.count("(") != piece.text.count(")")),
            "shared pairs": sum(shared) / max(1, len(shared)),
        }

    def _log_share(self, counts: Counter[str], word: str, *, is_own: bool) -> float:
        """How much oftener than most words it stands in that place, in the other sentences."""
        return math.log((max(0, counts[word] - is_own) / USUAL_SHARE + 1) / max(1, self._uses[word]))


def is_name(text: str, casing: Casing) -> bool:
    last = "".join(words_of(text)[-1:])
    return casing.usual.get(last, last).istitle()


def phrase_features(phrase: Phrase, casing: Casing) -> dict[str, float]:
    """A whole phrase stands at pauses and beside many words. Part of one has the same neighbour again and again."""
    features = form_features(phrase.text) | {"a name": is_name(phrase.text, casing)}
    for side, neighbours in (("before", phrase.before), ("after", phrase.after)):
        shares = {word: count / phrase.uses for word, count in neighbours.items()}
        features |= {f"{side} {word}": math.sqrt(share) for word, share in shares.items()}
        most = max((count for word, count in neighbours.items() if word), default=1)
        features[f"same word {side}"] = 3 * (most - 1) / phrase.uses
    return features
