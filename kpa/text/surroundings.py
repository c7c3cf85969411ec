"""What surrounds an English message: a letter's greeting, signature and quoted mail, a post's tags, code and headings.

In doubt a line is read, since a lost complaint is worse than a stray name.
"""

from collections.abc import Iterable

import regex

from kpa.text.headings import HEADING, MAY_HAVE_HEADING
from kpa.text.review_sites import ADDED_BY_A_SITE, MAY_HAVE_ADDITIONS
from kpa.text.words import EMOJI

_HELLO = r"(?i:hi|hiya|hello|hey|dear|good (?:morning|afternoon|evening)|to whom it may concern)"
_ANYONE = r"(?i:there|all|team|everyone|sirs?|madam|sir ?(?:or|/) ?madam)"
_FAREWELL = (
    r"(?i:(?:with )?(?:(?:kind|best|warm)(?:est)? )?regards|best wishes|sincerely|yours (?:sincerely|faithfully|truly))"
)
_THANKS = r"(?i:(?:many )?thanks|thank you|cheers|best)(?i: in advance)?"
_NAME = r"\p{Lu}[\p{Ll}'’.-][\p{L}'’.-]*+(?: \p{Lu}[\p{L}'’.-]*+){0,3}"
_WORD, _INITIAL = r"\p{Lu}\p{Ll}[\p{L}'’-]*+", r"(?:\p{Lu}|Mrs?|Ms|Dr)\.?"
_ADDRESSEE = rf"(?:(?<=\p{{Ll}}) \p{{Lu}}{{2,4}}\b)?(?: {_NAME})?(?: team)?"
_LINE_START, _LINE_END, _BREAK = r"(?<![^\r\n])", r" *+(?![^\r\n])", r"(?:\r?\n)"
# A line of a signature is no postscript, and has no two words in lower case in a row.
_DETAIL = r"(?:\r\n?|\n)(?!(?i:p+\.? ?s)\b|[^\r\n]*? \p{Ll}++ \p{Ll})[^\r\n]++"
# The signer's full name and details may follow after a blank line.
_SIGNATURE = rf"(?=(?P<signer>\w++)){_NAME}{_LINE_END}(?:{_DETAIL})*+(?:\s*(?={_BREAK}(?P=signer) )(?:{_DETAIL})++)?"
_MAIL_HEADER = r"From: (?=.*@|.*\nSent: ).++(?:\n(?:Sent|Date|To|Cc): .*+){2,}+"
_WROTE = r"On .{5,200}(?:<\r?\n\S++)?\swrote:"  # Gmail wraps it before the address
_REPLY_ABOVE = r"##- ?Please type your reply above this line ?-##"
# A subject, a greeting or a tag is none.
_MESSAGE_LINE = (
    r"(?<![^\n])(?!(?i:re|fwd?|subject):)"
    rf"(?:.{{,100}}(?:\w[.!?]+\s|[。！？]|\S(?: \S{{1,20}}){{3}})|(?!{_HELLO}|Sent )\p{{L}}+ \p{{L}}+ \p{{L}}+\s)"
)
_PARAGRAPH = r"(?:[^\r\n]|\r?\n(?!\s*\n|P\.? ?S\b)){0,1500}"
_DISCLAIMER = (
    r"(?=[TCD])(?<=\S\s*\n)(?i:(?:confidentiality notice|disclaimer):\s*)?"
    r"(?i:the (?:information|contents?) (?:\w+ ){1,2})?"
    rf"(?i:this (?:e-?mail|message|communication)\b(?={_PARAGRAPH}?(?:confidential|privileged))"
    rf"(?={_PARAGRAPH}?(?:intended (?:solely|only|recipient)|addressee))(?!{_PARAGRAPH}?\b(?:i|me|my)\b))"
    rf"{_PARAGRAPH}"
)
_LETTER_END = rf"(?=\s*+(?:\Z|{_LINE_START}(?:Sent from |Get Outlook |{_WROTE}|{_REPLY_ABOVE})))"
_HANDLE, _HASHTAG, _LINK = r"@\w[\w-]*+", r"#\p{L}\w*+", r"https?://\S++"
_TAG = f"(?:{_HANDLE}|{_HASHTAG}|{_LINK})"

_AROUND = regex.compile(
    "|".join(
        [
            rf"\A\s*+{_HELLO}(?: {_ANYONE})?(?:[,:!]|(?<!(?i:dear))\.(?= +\w))",
            rf"\A\s*+{_HELLO}(?: {_ANYONE}|{_ADDRESSEE})?(?:[,:]{_LINE_END}|(?= *{_BREAK}{{2}}))",
            rf"{_LINE_START}(?:{_FAREWELL},?|{_THANKS},|-- ){_LINE_END}\s*+{_SIGNATURE}",
            rf"(?:{_LINE_START}{_THANKS}, |(?<={_BREAK}{{2}})(?!Best){_THANKS}{_BREAK}){_NAME}{_LETTER_END}",
            # With no comma or blank line, more words may be a point, and so may "Hello Fresh".
            rf"\A\s*+(?:Hi|Hiya|Hey) {_WORD}(?= *{_BREAK}(?:\p{{Lu}}|i\b)\S*+ \S++ \S)",
            rf"(?<={_BREAK}{{2}})(?!Best){_THANKS} {_WORD}{_LETTER_END}",
            # An export may put a whole letter on one line.
            rf"(?<=[.!?]  ?)(?:{_FAREWELL}, (?:{_INITIAL} ){{0,2}}(?:{_WORD} )?|(?!Best){_THANKS}, ){_WORD}\s*\Z",
            rf"{_LINE_START}{_WROTE}(?:\s*+>.*+)+",
            rf"{_LINE_START}(?=##-)(?:(?<={_MESSAGE_LINE}(?s:.*)){_REPLY_ABOVE}(?s:.*)|{_REPLY_ABOVE})",
            _DISCLAIMER,
            # A mail under a message is quoted. One that is forwarded, or that opens the comment, is the message.
            rf"{_LINE_START}(?:-+ ?Original Message ?-+\s*+)?(?=From: )(?<=\w\W*)(?<!(?i:forwarded message)\W*)"
            rf"{_MAIL_HEADER}(?s:.*)",
            rf"{_LINE_START}{_MAIL_HEADER}(?:\nSubject:)?",
            rf"\A(?:RT )?(?:{_HANDLE}:? )++(?!(?:is|are|was|were|has|have)\b)",
            # With no stop before it, a tag may be a word of its sentence: "Staff were #rude".
            rf"(?=[@#h])(?:(?<=(?:[.!?…]|{EMOJI}) ){_TAG}|(?<=\S ){_LINK})(?: {_TAG}){{0,30}}+{_LINE_END}",
            HEADING,
            # Markdown: a block of code after some text, and one line that is quoted and then answered.
            rf"(?=```)(?<=\w\W*{_BREAK})```\w*+{_BREAK}(?:[^`]++|`(?!``))*+```",
            rf"(?=>)(?<=\A|[^:\s] *{_BREAK}{{2}})> ?\p{{L}}.*+\n(?=\s*{_BREAK}(?!>)\S+ \S+ \S)",
        ]
    )
)
# Several times faster.
_MAY_HAVE_ANY = regex.compile(rf"[\r@#]|{MAY_HAVE_HEADING}|\A\s*+{_HELLO}|[.!?]  ?(?:{_FAREWELL}|{_THANKS})")
LABEL = regex.compile(r"#+ .*|(?:\p{L}++ ){0,5}\p{L}++:(?!\S)")  # a template's, if many sentences open with it


def without_labels(text: str, labels: Iterable[str]) -> str:
    """But for one that ends a longer label. As below, the message stays where it is."""
    for label in labels:
        text = regex.sub(rf"(?i)(?<!\w[ &/-]?){regex.escape(label)}", _blank, text)
    return text


def without_surroundings(text: str) -> str:
    """With line breaks in their place, so that the message stays where it is."""
    text = ADDED_BY_A_SITE.sub(_blank, text) if MAY_HAVE_ADDITIONS.search(text) else text
    return _AROUND.sub(_blank, text) if _MAY_HAVE_ANY.search(text) else text


def _blank(found: "regex.Match[str]") -> str:
    return "\n" * len(found[0])
