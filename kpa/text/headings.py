"""The headings that part a review into what was good and what was bad, as in "Pros: … Cons: …"."""

import regex

_GOOD, _BAD = "Pros|Liked|Likes|Positives", "Cons|Disliked|Dislikes|Negatives"
# In the middle of a sentence it needs a capital, and must not be the end of "Pros and Cons:".
HEADING = rf"(?:(?<=(?:\A|[\n.!?>]) ?)(?i:{_GOOD}|{_BAD})|\b(?<!(?:and|[&/I]) ?)(?:{_GOOD}|{_BAD})) ?:"
_SECTION = regex.compile(rf"(?P<heading>{HEADING})\s*+(?s:.*?)(?={HEADING}|\n\r?\n|\n\w+:|\Z)")


def headed_sections(text: str) -> list[tuple[range, int]]:
    """Each one's places, and 1 for the good or -1 for the bad. It ends at any other heading, or at a blank line."""
    found = _SECTION.finditer(text) if ":" in text else ()
    return [(range(*one.span()), 1 if regex.match(_GOOD, one["heading"], regex.I) else -1) for one in found]
