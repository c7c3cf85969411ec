"""The places where one point ends and the next begins."""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from kpa.text.surroundings import without_surroundings
from kpa.text.words import EMOJI, GRAMMAR, words_of
from kpa.text.wrapping import unwrapped

LEAST_WORDS = 2  # on each side of a "..." or an emoji that ends a sentence
WINDOW = 1000  # characters for the splitter at a time, since its time is quadratic in quotation marks

# Hindi's full stop is often typed as a bar. A list may stand on one line: "-Pay -Hours", but not "*so* bad".
_SEPARATOR = regex.compile(
    r"[\r\n\u2028\u2029;；•①-⑳]+|(?<=\p{Devanagari} ?)\|+"
    r"|(?P<bullet>[-*])(?=\p{L}{2})(?![^\n*]{1,200}\p{L}\*)"
    r"(?<=(?<![^\n])(?P=bullet)\p{L}[^\n*]{1,200}(?: \*[^\n*]{1,200}){0,50}+ .)"
)
_LIST_NUMBER = regex.compile(
    r"(?<![^\s;；。：])(?:\(?([0-9]{1,2})\)|([0-9]{1,3})(?:\.(?=\s++(?:\d++[ -]?)?[^\W\d])|[.．、](?=\p{Lo})))"
)
_SECTION_NUMBER = regex.compile(r"(?<![^\r\n])[ \t]*+(?:Q\d\d?|\d\d?(?:\.\d\d?){1,4})\.(?= +\p{Lu})")
_STARTS_LINE = regex.compile(r"(?<=(?:\A|[\r\n])[ \t]*)(?!\d++\.\s++\d)")  # "3. 5 stars" has a slip
# The splitter panics on a space of several bytes, and can't be given half of a surrogate pair.
_UNSAFE = regex.compile(r"[^\S ]|[\ud800-\udfff]")
# The splitter ends no sentence within quotation marks or brackets. That suits only those inside a sentence, and not
# one that opens it, an inch sign or an emoticon.
_OPENING = regex.compile(r"""(?<=\A *|[.!?:] +|[。！？：])["“„«'‘「『(（\[](?=\W?\w)|(?<=\d)"|(?<=[:;]-?)\(""")

_TRAILING_OFF = regex.compile(rf"(?:\.{{2,}}+|…|{EMOJI}|(?<= )[:;]-?[()DP](?!\w))(?:[ .!?…]|{EMOJI})*+")
_NEEDS_MORE = regex.compile(rf"{GRAMMAR}|i|we|be|so|very|too|really|just|quite|not|more|need|love")
_CARRIES_ON = regex.compile("is|are|was|were|has|have|of|to|with|for|at|in|on")
# The splitter takes every capital with a full stop for an initial. After a common noun it is a label: "route B."
_LABELS = "Route|Line|Plan|Gate|Zone|Block|Building|Terminal|Platform|Section|Option|Lot|Hall|Ward|Room|Level|Type"
_LABEL = rf"(?:(?!(?:{GRAMMAR}|mrs?|ms|dr|prof) )\p{{Ll}}{{2,20}}|{_LABELS}) \p{{Lu}} ?"
# Words that it takes for abbreviations, as for Maine.
_NO_ABBREVIATION = r"me|no|(?<=\? )No|may|ok|miss|art|ill|fed|mar|['’](?:re|ll)"
_FOOTNOTE = r"(?<=\p{Ll}{5}\.)\d\d?(?= +(?:The|This|These|There|They|It|I|We|In|An?)\b)"
_MISSED_STOP = regex.compile(rf"\.(?:(?<=\b(?:{_LABEL}|{_NO_ABBREVIATION})\.)|{_FOOTNOTE}) +(?=\p{{Lu}}\p{{Ll}}|I\b)")
# Abbreviations that it takes for a sentence's end, each before what shows that it is none.
_FALSE_STOP = regex.compile(
    r"\b(?:(?i:paras?|sch|reg)\. +(?=\d)|[Aa]pprox\. +(?!\p{Lu})|(?<!\b(?i:the|our|my|a) )Cllr\. +)"
)


def sentence_pieces(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Spans that hold all of `text` but its separators, its list numbers and what surrounds its message."""
    text = unwrapped(without_surroundings(text))
    gaps = sorted([*(found.span() for found in _SEPARATOR.finditer(text)), *_list_numbers(text), *_sections(text)])
    edges = [0, *(edge for gap in gaps for edge in gap), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        line = _UNSAFE.sub(" ", text[start:end])
        ends = {0, len(line), *_full_stops(line, language), *(found.end() for found in _MISSED_STOP.finditer(line))}
        ends.update(_enclosed_stops(line, language))
        ends -= {found.end() for found in _FALSE_STOP.finditer(line)} - {len(line)}
        for first, last in pairwise(sorted(ends)):
            cuts = [0, *_trailing_off(line[first:last]), last - first]
            yield from pairwise(start + first + cut for cut in cuts)


def _list_numbers(text: str) -> Iterator[tuple[int, int]]:
    """A number is a list's if it starts a line or counts on from one. "Open until 9. Thanks" has none."""
    found = list(_LIST_NUMBER.finditer(text))
    numbers = [int(one[1] or one[2]) for one in found]
    expected = None
    for place, (one, number) in enumerate(zip(found, numbers, strict=True)):
        if number == expected or numbers[place : place + 2] == [1, 2] or _STARTS_LINE.match(text, one.start()):
            expected = number + 1
            yield one.span()


def _sections(text: str) -> list[tuple[int, int]]:
    """Numbers such as "Q2." and "1.3.". A single "7.30." may be a time or a price."""
    found = list(_SECTION_NUMBER.finditer(text))
    return [one.span() for one in found if len(found) > 1 or "Q" in one[0]]


def _full_stops(line: str, language: str) -> Iterator[int]:
    start = 0
    while start < len(line):
        sentences = sentencex.get_sentence_boundaries(language, line[start : start + WINDOW])
        found = [start + sentence["start_index"] for sentence in sentences[1:]]
        yield from found
        if start + WINDOW >= len(line):
            return
        # The window's last sentence is unfinished, and is read again with the next.
        start = max([start + WINDOW // 2, *found])


def _enclosed_stops(line: str, language: str) -> Iterator[int]:
    """Those that the splitter finds once it starts after each `_OPENING`."""
    marks = [found.end() for found in _OPENING.finditer(line)]
    for start, end in pairwise([*marks, len(line)]):
        yield from (start + stop for stop in _full_stops(line[start:end], language) if line[start + stop].isalnum())


def _trailing_off(sentence: str) -> Iterator[int]:
    """Breaks after "..." or an emoji, but not in "The food was... fine" or "I ❤ the new park"."""
    marks = list(_TRAILING_OFF.finditer(sentence))
    if not marks:
        return
    edges = [0, *(edge for mark in marks for edge in mark.span()), len(sentence)]
    between = [words_of(sentence[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    before: list[str] = []
    for mark, (left, right) in zip(marks, pairwise(between), strict=True):
        before += left
        is_long_enough = min(len(before), len(right)) >= LEAST_WORDS
        if is_long_enough and not _NEEDS_MORE.fullmatch(before[-1]) and not _CARRIES_ON.fullmatch(right[0]):
            before = []
            yield mark.end()
