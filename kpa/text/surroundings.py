"""What surrounds an English message: a letter's greeting, signature and quoted mail, a post's tags, and headings.

In doubt a line is read, since a lost complaint is worse than a stray name.
"""

import regex

from kpa.text.headings import HEADING
from kpa.text.words import GRAMMAR

_HELLO = r"(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|to whom it may concern)"
_ANYONE = r"(?i:there|all|team|everyone|sirs?|madam|sir ?(?:or|/) ?madam)"
_FAREWELL = (
    r"(?i:(?:with )?(?:(?:kind|best|warm)(?:est)? )?regards|best wishes|sincerely|yours (?:sincerely|faithfully|truly))"
)
_THANKS = r"(?i:(?:many )?thanks|thank you|cheers)(?i: in advance)?"
_NAME = r"\p{Lu}[\p{Ll}'’.-][\p{L}'’.-]*+(?: \p{Lu}[\p{L}'’.-]*+){0,3}"
_LINE_START, _LINE_END = r"(?<![^\r\n])", r" *+(?![^\r\n])"
# A line of a signature is no postscript, and has no two words in lower case in a row.
_DETAIL = r"(?:\r\n?|\n)(?!(?i:p+\.? ?s)\b|[^\r\n]*? \p{Ll}++ \p{Ll})[^\r\n]++"
_HANDLE, _HASHTAG, _LINK = r"@\w++", r"#\p{L}\w*+", r"https?://\S++"
# A lone hashtag may be the last word of its sentence, and so may any tag after "the" or "to".
_FIRST_TAG = rf"(?=[@#h])(?<=\S )(?<!\b(?:{GRAMMAR}) )(?:{_HANDLE}|{_LINK}|(?<=[.!?] ){_HASHTAG}|{_HASHTAG}(?= #))"

_AROUND = regex.compile(
    "|".join(
        [
            rf"\A\s*+{_HELLO}(?:(?: {_ANYONE})?[,:!]| {_NAME}(?: team)?[,:]{_LINE_END})",
            rf"{_LINE_START}(?:{_FAREWELL},?|{_THANKS},){_LINE_END}\s*+{_NAME}{_LINE_END}(?:{_DETAIL})*+",
            rf"{_LINE_START}On .{{5,200}} wrote:(?:\s*+>.*+)+",
            rf"\A(?:RT )?(?:{_HANDLE}:? )++(?!(?:is|are|was|were|has|have)\b)",
            rf"{_FIRST_TAG}(?: (?:{_HANDLE}|{_HASHTAG}|{_LINK})){{0,30}}+{_LINE_END}",
            rf"(?=[PpLlCcDdNn]){HEADING}",
        ]
    )
)
_MAY_HAVE_ANY = regex.compile(rf"[\r\n@#:]|\A\s*+{_HELLO}")  # several times faster


def without_surroundings(text: str) -> str:
    """With line breaks in their place, so that the message stays where it is."""
    return _AROUND.sub(lambda found: "\n" * len(found[0]), text) if _MAY_HAVE_ANY.search(text) else text
