"""Splitting a comment into sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import regex

from kpa.text.breaks import sentence_pieces
from kpa.text.conjunctions import conjunctions_of
from kpa.text.markup import Cleaned
from kpa.text.non_answers import NonAnswers, says_none_found
from kpa.text.surroundings import without_labels
from kpa.text.words import CHUNK, SPACE_AS_PAUSE

LONG_SENTENCE = 14  # words
LEAST_PART = 4
LEAST_ITEMS, ITEM_WORDS = 3, 4  # of a list, such as "Late buses, high fares, dirty seats"
MAX_WORDS = 50  # where there is no pause; it keeps nearly every part within the 128 tokens that a matcher reads

_PAUSE = re.compile(r"([,:，、،：–—-]|\.\.)$")
_SPACE = re.compile(SPACE_AS_PAUSE)
# An item of a list, such as "401k" or "5G". After a stop or a question it is an amount: "Waited ages. 2h".
_NAMED_NUMBER = regex.compile(r"(?<![.!?:] *)(?<![?:]\s*(?![\s*-]))[\s*-]*\d+[a-zA-Z]\s*")
_BLANK_LINE = re.compile(r"(?<![:\r])\r?\n\r?\n")
_LEADING = re.compile(r"(?:[\s*>,:!?–—]|[.-](?!\d))*")
_COMMA = re.compile(r"[,，、،](?=[^\w,，、،]*\w)(?!(?<=\d,)\d)")  # between items, and not inside a number
# "Nothing, the staff are great" answers the question with a no, and then praises. The comma is often left out.
_NOTHING_BUT = re.compile(
    r"""nothing(?:\ really|\ at\ all)?(?:\s*[,:–—-]+\s*(?=(?:the|all|everything|it|i|you|your|they|we|my)\b)
      | \s+(?=(?:(?:the|your|all|my)\s+\w+|everything)\s+(?:is|are|was|were)\s+(?!\w+ing\b)\w+\W*$))""",
    re.I | re.VERBOSE,
)
# Alone it is a form's placeholder. After "I wrote twice." it is the complaint.
_SILENCE = re.compile(
    r"\W*(no (response|answer|feedback)|(not|none|nothing) (answered|provided|given)|did not (answer|respond))", re.I
)
_DENIAL = re.compile(r"(no+( way)?|nope|none|nothing|never|hardly|not (really|at all)|\w+ly not)\W*", re.I)
# Cut at its commas, "not friendly, helpful, or polite" would be praise.
_DENIED_LIST = re.compile(
    r"(\b(no|not|never|without|neither)|n['’]t)( [\w'’-]+){1,4}(,(?! not? )( [\w'’-]+){1,2}){0,5},? n?or\b", re.I
)


def sentence_spans(text: str, language: str, non_answers: NonAnswers) -> list[tuple[int, int]]:
    """Where each sentence starts and ends in `text`, markup and all. There is none in a non-answer.

    Of an answer's letters and digits, only list numbers, an opening "Nothing,", sentences such as "Thank you!"
    and what surrounds the message are left out.
    """
    cleaned = Cleaned.of(text)
    if (text := without_labels(cleaned.text, non_answers.labels)) in non_answers:
        return []
    sentences = _sentences(text, language)
    if sentences != [(0, len(text))]:
        sentences = _worth_reading(text, sentences, non_answers)
    joined = _DENIED_LIST.sub(lambda found: found[0].replace(",", "_"), text)
    parts = (part for start, end in sentences for part in _in_parts(joined, start, end, language))
    return [cleaned.source_span(start, end) for start, end in parts if any(map(str.isalnum, text[start:end]))]


def _sentences(text: str, language: str) -> list[tuple[int, int]]:
    """A number or a letter that stands alone ("10/10") joins the sentence before it, or else the one after.

    It joins none beyond a blank line, but for one that ends in a colon.
    """
    sentences: list[tuple[int, int]] = []
    is_open = False  # whether the last one still lacks a word
    for start, end in sentence_pieces(text, language):
        piece = text[start:end]
        if not any(map(str.isalnum, piece)):
            continue
        letters = "".join(filter(str.isalpha, piece))
        has_word = len(letters) > 1 or not letters.isascii() or bool(_NAMED_NUMBER.fullmatch(text, start, end))
        if sentences and (is_open or not has_word) and not _BLANK_LINE.search(text, sentences[-1][1], start):
            sentences[-1] = (sentences[-1][0], end)
            is_open = is_open and not has_word
        else:
            leading = _LEADING.match(text, start, end)
            start = leading.end() if leading else start
            opening = _NOTHING_BUT.match(text, start, end)
            sentences.append((opening.end() if opening else start, end))
            is_open = not has_word
    return sentences


def _worth_reading(text: str, sentences: list[tuple[int, int]], non_answers: NonAnswers) -> list[tuple[int, int]]:
    """A no stays with the question that it answers: "Good value? No." """
    answers = {(start, end) for start, end in sentences if text[start:end] not in non_answers}

    def ends_a_search(before: tuple[int, int], span: tuple[int, int]) -> bool:
        """As in "I looked for vegan food. None found.", and not under a heading or on a line of its own."""
        return before in answers and not text[before[1] : span[0]].strip(" ") and says_none_found(text[slice(*span)])

    kept: list[tuple[int, int]] = []
    for before, span in pairwise([(0, 0), *sentences]):
        if before in answers and text[slice(*before)].rstrip().endswith("?") and _DENIAL.fullmatch(text, *span):
            kept[-1] = kept[-1][0], span[1]
        elif span in answers or (answers and _SILENCE.match(text, *span)) or ends_a_search(before, span):
            kept.append(span)
    return kept


def _in_parts(text: str, start: int, end: int, language: str) -> Iterator[tuple[int, int]]:
    """A list or a long sentence often makes several points, and whole it matches none: it is cut at its pauses."""
    if items := _items(text, start, end):
        yield from items
        return
    words, first = list(CHUNK.finditer(text, start, end)), 0
    but = _but(language)
    for place, word in enumerate(words):
        taken, left = place + 1 - first, len(words) - place - 1
        may_cut = taken + left > LONG_SENTENCE and min(taken, left) >= LEAST_PART
        at_pause = may_cut and (_PAUSE.search(word[0]) or _SPACE.match(text, word.end()) or but.match(text, word.end()))
        if at_pause or taken == MAX_WORDS or not left:
            yield words[first].start(), word.end()
            first = place + 1


@cache
def _but(language: str) -> re.Pattern[str]:
    """That word, in English or the language, with the spaces around it."""
    return re.compile(rf"\s+(?:{conjunctions_of(language).but or 'but'}|but)\s", re.I)


def _items(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Those of a list of several short ones, or none."""
    cuts = [start, *(comma.end() for comma in _COMMA.finditer(text, start, end)), end]
    items = [list(CHUNK.finditer(text, *span)) for span in pairwise(cuts)] if len(cuts) > LEAST_ITEMS else []
    are_short = all(len(words) <= ITEM_WORDS and _has_letter(words) for words in items)
    return [(words[0].start(), words[-1].end()) for words in items] if are_short else []


def _has_letter(words: Sequence[Any]) -> bool:
    return any(character.isalpha() for word in words for character in word[0])
