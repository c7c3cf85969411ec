"""The headings that part a review into what was good and what was bad, as in "Pros: … Cons: …"."""

import regex

from kpa.text.markup import Cleaned

_WHAT_I = r"(?:what|things) (?:i|we) (?:really )?"
_GOOD = rf"pros|liked|likes|positives|{_WHAT_I}(?:lik|lov)ed?|what (?:went|work(?:ed|s)) well"
_BAD = (
    rf"cons|disliked|dislikes|negatives|{_WHAT_I}(?:dislik|hat)ed?|(?:{_WHAT_I})?(?:did|do)(?:n['’]?t| not) like"
    r"|what went wrong|what did(?:n['’]?t| not) (?:go|work) well|what (?:could|can) be (?:better|improved)"
)
_ANY, _START = f"(?i:{_GOOD}|{_BAD})", r"(?<=(?:\A|[\n.!?]) ?)"  # of a line or a sentence
# In the middle of a sentence it needs a capital or a comma, and must not end a longer label: "Pros and Cons:".
_WITHIN = r"(?:(?<=, )|(?=\p{Lu}\p{Ll})|\b(?=\p{Lu}))(?<!(?i:\b(?:and|or|i|not?|least|false)|&|pros ?/) ?)"
_ALONE = rf"(?<![^\n])(?:#+ )?(?=(?i:pros|cons|what|things)){_ANY}(?=[ ?-]*\r?\n)"  # on its line, without a colon
HEADING = rf"(?:(?:{_START}(?i:the )?|{_WITHIN}){_ANY} ?:|{_ALONE})"
# Any other has a few words and a colon, or is a line like a heading.
_LABEL = rf"{_START}(?:[\w'’]+ ){{0,3}}[\w'’]+:\s|(?<=\n)(?:[^\n.!?]+[:?] *\r?\n|#+ |What |Things )|\b{_ANY} ?:"
_SECTION = regex.compile(
    rf"(?P<heading>{HEADING})\s*+(?!{HEADING}|\W*(?i:nothing|none),)(?s:.+?)(?={HEADING}|{_LABEL}|\n\r?\n|\Z)"
)


def headed_sections(text: str) -> list[tuple[range, int]]:
    """Each one's places, and 1 for the good or -1 for the bad. It ends at any other label, or at a blank line."""
    if ":" not in text and "\n" not in text:
        return []
    cleaned = Cleaned.of(text)
    return [
        (range(*cleaned.source_span(*one.span())), -1 if regex.search(_BAD, one["heading"], regex.I) else 1)
        for one in _SECTION.finditer(cleaned.text)
    ]
