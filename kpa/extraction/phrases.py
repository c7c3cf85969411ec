"""The short phrases that several sentences share, any of which might name a theme."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from kpa.text.words import UNSPACED

MOST_WORDS = 4
# A word, with any hyphen or apostrophe in it. Where a script has no spaces, a run of katakana or a single character.
# A Korean particle is a word of its own.
_WORD = regex.compile(
    r"\p{Hangul}{2,}?(?=(?:[이가은는을를도의에과와로]|에서|으로)\b)|"
    rf"[\p{{Katakana}}ー]+|[[{UNSPACED}]&&\p{{L}}]\p{{M}}*|(?:[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]+['’-]?)+(?<!['’-])",
    regex.V1,
)
# Japanese changes its script with the word, so there a whole run of kanji or hiragana is one.
_JAPANESE_WORD = regex.compile(rf"\p{{Han}}+|\p{{Hiragana}}+|{_WORD.pattern}", regex.V1)
_HAN, _HIRAGANA = regex.compile(r"\p{Han}"), regex.compile(r"\p{Hiragana}")
_ASCII_WORD = re.compile(r"[a-zA-Z\d]+(?:['-][a-zA-Z\d]+)*")  # the same words, found several times faster
_PAUSE = regex.compile(r"[^\p{L}\p{M}\d\s'’-]+|\s['’-]+|['’-]+\s")
# What stands before a hanging hyphen, as in "pre- and post-war". People also type a dash that way.
_HALF_WORD = regex.compile(r"(?<![\w'’-])(\w+(?:['’-]\w+)*)-(?=[\s,/])")

Words = tuple[str, ...]
Use = tuple[int, int]  # a run between two pauses, and the place of a word in it


@dataclass(frozen=True)
class Phrase:
    """`text` is as the sentence at `sentence` has it. `before` and `after` count its neighbours; "" is a pause."""

    text: str
    sentence: int
    holders: list[int]  # the places of all the sentences that have it
    before: Counter[str]
    after: Counter[str]

    @property
    def uses(self) -> int:
        return self.before.total()


def shared_phrases(sentences: Sequence[str], most: int) -> list[Phrase]:
    """The `most` commonest of those that are said more than once. None ends in what is only ever half a word."""
    runs = [(place, run) for place, sentence in enumerate(sentences) for run in _PAUSE.split(sentence)]
    any_word = _JAPANESE_WORD if _is_japanese(sentences) else _WORD

    def pattern(text: str) -> Any:
        return _ASCII_WORD if text.isascii() else any_word

    # A pause stands at each end.
    words = [("", *map(str.lower, pattern(run).findall(run)), "") for _, run in runs]
    uses = dict(_repeated(words, [(run, start) for run, own in enumerate(words) for start in range(1, len(own) - 1)]))

    def phrase(said: Words) -> Phrase:
        run, start = min(uses[said], key=lambda use: len(words[use[0]]))
        place, text = runs[run]
        spans = [word.span() for word in pattern(text).finditer(text)][start - 1 :][: len(said)]
        before, after = (Counter(words[run][start + step] for run, start in uses[said]) for step in (-1, len(said)))
        holders = sorted({runs[run][0] for run, _ in uses[said]})
        return Phrase(text[spans[0][0] : spans[-1][1]], place, holders, before, after)

    halves = Counter(half.lower() for sentence in sentences if "-" in sentence for half in _HALF_WORD.findall(sentence))
    never_whole = {word for word, times in halves.items() if times == len(uses.get((word,), ()))}
    shared = [said for said in uses if said[-1] not in never_whole]
    return list(map(phrase, sorted(shared, key=lambda said: (-len(uses[said]), uses[said][0]))[:most]))


def _repeated(words: Sequence[Words], uses: Sequence[Use], said: Words = ()) -> Iterator[tuple[Words, list[Use]]]:
    """Each longer phrase that several of the `uses` of `said` go on to, with its own uses."""
    by_next = defaultdict(list)
    for use in uses:
        by_next[words[use[0]][use[1] + len(said)]].append(use)
    for word, own in by_next.items():
        if word and len(own) > 1:
            yield (*said, word), own
            if len(said) + 1 < MOST_WORDS:
                yield from _repeated(words, own, (*said, word))


def _is_japanese(sentences: Sequence[str]) -> bool:
    """Rather than Chinese. One short answer doesn't tell, since it may be all kanji."""
    with_han = [sentence for sentence in sentences if not sentence.isascii() and _HAN.search(sentence)]
    return 2 * sum(bool(_HIRAGANA.search(sentence)) for sentence in with_han) > len(with_han)
