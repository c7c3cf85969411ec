"""The short phrases that several sentences share, any of which might name a theme."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from kpa.text.words import UNSPACED

MOST_WORDS = 4
# A word, with any hyphen or apostrophe in it. Where a script has no spaces, a run of katakana or a single character.
_WORD = regex.compile(
    rf"(?V1)[\p{{Katakana}}ー]+|[[{UNSPACED}]&&\p{{L}}]\p{{M}}*|(?:[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]+['’-]?)+(?<!['’-])"
)
_PAUSE = regex.compile(r"[^\p{L}\p{M}\d\s'’-]+|\s['’-]+|['’-]+\s")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    """`text` is as the sentence at `sentence` has it. `before` and `after` count its neighbours; "" is a pause."""

    text: str
    sentence: int
    before: Counter[str]
    after: Counter[str]

    @property
    def uses(self) -> int:
        return self.before.total()


def shared_phrases(sentences: Sequence[str], most: int) -> list[Phrase]:
    """The `most` commonest of those that are said more than once."""
    runs = [(place, run) for place, sentence in enumerate(sentences) for run in _PAUSE.split(sentence)]
    words = [tuple(_WORD.findall(run.lower())) for _, run in runs]
    counts = Counter(own[start:end] for own in words for start, end in _stretches(len(own)))
    common = {phrase for phrase, count in counts.most_common(most) if count > 1}
    uses: dict[Words, list[tuple[int, int, int]]] = defaultdict(list)
    for run, own in enumerate(words):
        for start, end in _stretches(len(own)):
            if own[start:end] in common:
                uses[own[start:end]].append((run, start, end))

    def phrase(found: list[tuple[int, int, int]]) -> Phrase | None:
        run, start, end = min(found, key=lambda use: len(words[use[0]]))
        place, text = runs[run]
        spans = [word.span() for word in _WORD.finditer(text)]
        if len(spans) != len(words[run]):  # lower case can split a letter in two
            return None
        before = Counter(words[run][start - 1] if start else "" for run, start, _ in found)
        after = Counter("".join(words[run][end : end + 1]) for run, _, end in found)
        return Phrase(text[spans[start][0] : spans[end - 1][1]], place, before, after)

    return [one for one in map(phrase, uses.values()) if one]


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(length) for end in range(start + 1, min(start + MOST_WORDS, length) + 1))
