"""Line breaks that an email program or a PDF put in, and that the writer did not mean."""

import re
from itertools import pairwise

WIDTHS = range(50, 101)  # characters, at which programs wrap

_LINE, _STOP = re.compile(r"[^\r\n]+"), re.compile(r"[.!?](?!\S)")
_PARAGRAPH = re.compile(r"(?<![^\n])[^\r\n]+(?:\r?\n[^\r\n]+)+")
_FIRST_WORD = re.compile(r"[\"“(£$€]?\w(?![.)] )\S*")  # not a list's bullet or number


def unwrapped(text: str) -> str:
    """With spaces for the breaks after full lines, if most of those that end in no stop go on in lower case.

    Lines without a single stop are a list. A footer may be wider than its letter, so a paragraph is tried alone too.
    """
    if "\n" not in text:
        return text
    if (whole := _unwrapped(text)) != text:
        return whole
    return _PARAGRAPH.sub(lambda found: _unwrapped(found[0]) if found[0].rstrip()[-1:] in ".!?" else found[0], text)


def _unwrapped(text: str) -> str:
    lines = list(_LINE.finditer(text)) if _STOP.search(text) else []
    if (width := max((len(line[0]) for line in lines if "://" not in line[0]), default=0)) not in WIDTHS:
        return text
    full = [
        (line, word)
        for line, below in pairwise(lines)
        if text[line.end() : below.start()] in ("\n", "\r\n") and (word := _FIRST_WORD.match(text, below.start()))
        if len(line[0]) + 1 + len(word[0]) > width
    ]
    go_on = [word[0][0].islower() for line, word in full if line[0].rstrip()[-1:] not in ".!?"]
    if 2 * sum(go_on) <= len(go_on):
        return text
    characters = list(text)
    for line, word in full:
        characters[line.end() : word.start()] = " " * (word.start() - line.end())
    return "".join(characters)
