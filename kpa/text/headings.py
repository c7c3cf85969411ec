"""The headings that part a review into what was good and what was bad, as in "Pros: … Cons: …"."""

import regex

from kpa.text.markup import Cleaned

_GOOD, _BAD = "pros|liked|likes|positives", "cons|disliked|dislikes|negatives"
_START = r"(?<=(?:\A|[\n.!?])\ ?)"  # of a line or a sentence
# Only a few words are headings in the middle of a sentence: not "False positives:", nor the end of "Pros and cons:".
HEADING = rf"""(?ix:
    {_START}(?:the\ )?(?:{_GOOD}|{_BAD})\ ?:
  | (?<![^\n])(?:pros|cons)(?=\ *\r?\n)
  | (?:\b|(?-i:(?=\p{{Lu}}\p{{Ll}})))(?<!(?:\b(?:and|or|i|no)|&|pros\ ?/)\ ?)(?:pros|cons|(?-i:Dislike[ds]))\ ?:
)"""
_LABEL = rf"{_START}(?:\w+ ){{0,3}}\w+ ?:(?!\d)|\b(?i:{_GOOD}|{_BAD}) ?:"
_SECTION = regex.compile(rf"(?P<heading>{HEADING})\s*+(?s:.*?)(?={HEADING}|{_LABEL}|\n\r?\n|\Z)")


def headed_sections(text: str) -> list[tuple[range, int]]:
    """Each one's places, and 1 for the good or -1 for the bad. It ends at any other label, or at a blank line."""
    if ":" not in text and "\n" not in text:
        return []
    cleaned = Cleaned.of(text)
    return [
        (range(*cleaned.source_span(*one.span())), -1 if regex.search(_BAD, one["heading"], regex.I) else 1)
        for one in _SECTION.finditer(cleaned.text)
    ]
