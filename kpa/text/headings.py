"""The headings that part a review into what was good and what was bad, as in "Pros: … Cons: …"."""

import regex

from kpa.text.markup import Cleaned

_GOOD, _BAD = "pros|liked|likes|positives", "cons|disliked|dislikes|negatives"
_ANY, _START = f"(?i:{_GOOD}|{_BAD})", r"(?<=(?:\A|[\n.!?]) ?)"  # of a line or a sentence
# In the middle of a sentence it needs a capital or a comma, and must not end a longer label: "Pros and Cons:".
_WITHIN = r"(?:(?<=, )|(?=\p{Lu}\p{Ll})|\b(?=\p{Lu}))(?<!(?i:\b(?:and|or|i|not?|least|false)|&|pros ?/) ?)"
HEADING = rf"(?:(?:{_START}(?i:the )?|{_WITHIN}){_ANY} ?:|(?<![^\n])(?i:pros|cons)(?= *\r?\n))"
_LABEL = rf"{_START}(?:\w+ ){{0,3}}\w+:\s|\b{_ANY} ?:"
_SECTION = regex.compile(rf"(?P<heading>{HEADING})\s*+(?!{HEADING})(?s:.+?)(?={HEADING}|{_LABEL}|\n\r?\n|\Z)")


def headed_sections(text: str) -> list[tuple[range, int]]:
    """Each one's places, and 1 for the good or -1 for the bad. It ends at any other label, or at a blank line."""
    if ":" not in text and "\n" not in text:
        return []
    cleaned = Cleaned.of(text)
    return [
        (range(*cleaned.source_span(*one.span())), -1 if regex.search(_BAD, one["heading"], regex.I) else 1)
        for one in _SECTION.finditer(cleaned.text)
    ]
