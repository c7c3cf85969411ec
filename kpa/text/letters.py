"""What surrounds the message of an English letter or email: its greeting, its signature and any quoted mail."""

import regex

_HELLO = r"(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|to whom it may concern)"
_ANYONE = r"(?i:there|all|team|everyone|sirs?|madam|sir ?(?:or|/) ?madam)"
_FAREWELL = (
    r"(?i:(?:with )?(?:(?:kind|best|warm)(?:est)? )?regards|best wishes|sincerely|yours (?:sincerely|faithfully|truly))"
)
_THANKS = r"(?i:(?:many )?thanks|thank you|cheers)(?i: in advance)?"
_NAME = r"\p{Lu}[\p{L}'’.-]*+(?: \p{Lu}[\p{L}'’.-]*+){0,3}"
_NEXT_LINE = r" *+[\r\n]\s*+"
_UP_TO_A_POSTSCRIPT = r"(?:[\r\n]++(?! *P\.? ?S\b).*+)*+"

_AROUND = regex.compile(
    "|".join(
        [
            rf"\A\s*{_HELLO}(?:(?: {_ANYONE})?[,:!]|(?: [\w.'’]+){{1,4}}[,:](?={_NEXT_LINE}))",
            rf"(?<=[\r\n] *)(?:{_FAREWELL},?|{_THANKS},){_NEXT_LINE}{_NAME} *(?![^\r\n]){_UP_TO_A_POSTSCRIPT}",
            # Without its comma, a thank you may be followed by more to say.
            rf"(?<=[\r\n] *){_THANKS}[.!]?{_NEXT_LINE}{_NAME}(?=\s*+(?:\Z|On .+ wrote:))",
            r"(?<=\A|[\r\n])On .{5,200} wrote:(?:\s*+>.*+)+",
            r"(?<=\S\s*[\r\n])-+ ?Original Message ?-+(?s:.*)",
        ]
    )
)


def surroundings(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _AROUND.finditer(text)]
