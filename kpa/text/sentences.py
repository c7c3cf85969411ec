"""Splitting a comment into sentences."""

import re
from collections.abc import Iterator

import sentencex

from kpa.text.non_answers import says_something
from kpa.text.words import CHUNK

LONG_SENTENCE = 14  # words
LEAST_PART = 4
MAX_WORDS = 50  # where there is no pause; it keeps nearly every part within the 128 tokens that a matcher reads

# Lines, list items and the parts around a semicolon are points of their own, whatever the splitter thinks.
_BREAK = re.compile(r"[\r\n\u2028\u2029;；•]+|(?:^|(?<=\s))(?:\(?\d{1,2}\)|[1-9]\.(?=\s+[^\W\d]))")
_PAUSE = re.compile(r"([,:，–—-]|\.\.)$")
_LEADING = re.compile(r"[\s*>.,:!?–—-]*")


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence that says something starts and ends. There is none in a non-answer."""
    if not says_something(text):
        return []
    return [(start, end) for start, end in _spans(text, language) if says_something(text[start:end])]


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    edges = [0, *(edge for found in _BREAK.finditer(text) for edge in found.span()), len(text)]
    for offset, stop in zip(edges[::2], edges[1::2], strict=True):
        for sentence in sentencex.get_sentence_boundaries(language, text[offset:stop]):
            start, end = offset + sentence["start_index"], offset + sentence["end_index"]
            leading = _LEADING.match(text, start, end)
            yield from _in_parts(text, leading.end() if leading else start, end)


def _in_parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A long sentence often makes several points, and whole it matches none: it is cut at its pauses."""
    words = list(CHUNK.finditer(text, start, end))
    first = 0
    for place, word in enumerate(words):
        taken, left = place + 1 - first, len(words) - place - 1
        may_cut = taken + left > LONG_SENTENCE and min(taken, left) >= LEAST_PART
        at_pause = may_cut and (_PAUSE.search(word[0]) or words[place + 1][0].lower() == "but")
        if at_pause or taken == MAX_WORDS or not left:
            yield words[first].start(), word.end()
            first = place + 1
