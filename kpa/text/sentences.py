"""Splitting a comment into sentences."""

import re
from collections.abc import Iterator

from kpa.text.breaks import sentence_pieces
from kpa.text.markup import Cleaned
from kpa.text.non_answers import NonAnswers
from kpa.text.words import CHUNK

LONG_SENTENCE = 14  # words
LEAST_PART = 4
MAX_WORDS = 50  # where there is no pause; it keeps nearly every part within the 128 tokens that a matcher reads

_PAUSE = re.compile(r"([,:，–—-]|\.\.)$")
_LEADING = re.compile(r"(?:[\s*>,:!?–—]|[.-](?!\d))*")
# Alone it is a form's placeholder. After "I wrote twice." it is the complaint.
_SILENCE = re.compile(
    r"\W*(no (response|answer|feedback)|not (answered|provided|given)|did not (answer|respond))", re.I
)


def sentence_spans(text: str, language: str, non_answers: NonAnswers) -> list[tuple[int, int]]:
    """Where each sentence starts and ends in `text`, markup and all. There is none in a non-answer.

    Of an answer's letters and digits, only list numbers and sentences such as "Thank you!" are left out.
    """
    cleaned = Cleaned.of(text)
    if cleaned.text in non_answers:
        return []
    sentences = _sentences(cleaned.text, language)
    if sentences != [(0, len(cleaned.text))]:
        sentences = _worth_reading(cleaned.text, sentences, non_answers)
    parts = (part for start, end in sentences for part in _in_parts(cleaned.text, start, end))
    return [cleaned.source_span(start, end) for start, end in parts if any(map(str.isalnum, cleaned.text[start:end]))]


def _sentences(text: str, language: str) -> list[tuple[int, int]]:
    """A number or a letter that stands alone ("10/10") joins the sentence before it, or else the one after."""
    sentences: list[tuple[int, int]] = []
    is_open = False  # whether the last one still lacks a word
    for start, end in sentence_pieces(text, language):
        piece = text[start:end]
        if not any(map(str.isalnum, piece)):
            continue
        letters = "".join(filter(str.isalpha, piece))
        has_word = len(letters) > 1 or not letters.isascii()
        if sentences and (is_open or not has_word):
            sentences[-1] = (sentences[-1][0], end)
            is_open = is_open and not has_word
        else:
            leading = _LEADING.match(text, start, end)
            sentences.append((leading.end() if leading else start, end))
            is_open = not has_word
    return sentences


def _worth_reading(text: str, sentences: list[tuple[int, int]], non_answers: NonAnswers) -> list[tuple[int, int]]:
    answers = {(start, end) for start, end in sentences if text[start:end] not in non_answers}
    return [span for span in sentences if span in answers or (answers and _SILENCE.match(text, *span))]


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
