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
_ENGLISH = rf"(?=[PpLlCcDdNnTtWw#])(?:(?:{_START}(?i:the )?|{_WITHIN}){_ANY} ?:|{_ALONE})"

_GOOD_AND_BAD = {
    "ja": (
        "(?:良|よ)(?:い|かった)(?:点|ところ)|満足(?:な?点)?|長所|メリット",
        "(?:悪い|悪かった|気になる|気になった|残念な|残念だった)(?:点|ところ)|不満(?:な?点)?|改善点|短所|デメリット",
    ),
    "zh": ("[优優][点點]|[满滿]意", "缺[点點]|不足|不[满滿]意"),
    "ko": ("장점|좋(?:은|았던) ?점", "단점|(?:나쁜|나빴던|아쉬운|아쉬웠던) ?점"),
    "de": ("vorteile|positiv", "nachteile|negativ|[ck]ontr[ao]"),
    "fr": (
        r"points (?:positifs|forts)|les (?:plus|\+)",
        "inconv[ée]nients|d[ée]savantages|points (?:n[ée]gatifs|faibles)|les (?:moins|-)",
    ),
    "es": ("ventajas|lo (?:mejor|bueno)", "desventajas|inconvenientes|contras|lo (?:peor|malo)"),
    "pt": ("prós|vantagens|pontos positivos", "desvantagens|pontos negativos"),
    "it": ("vantaggi|pregi", "svantaggi|difetti"),
    "nl": ("voordelen|pluspunten", "nadelen|minpunten"),
    "ru": ("достоинства|плюсы", "недостатки|минусы"),
}
_FOREIGN_GOOD, _FOREIGN_BAD = map("|".join, zip(*_GOOD_AND_BAD.values(), strict=True))
_ANY_START, _COLON = r"(?<=(?:\A|[\n.!?;。！？；】：])[ \u3000]?)", r"[ \xa0\u202f]?[:：]"
_MARKED = rf"(?:[【\[［<＜《]LABEL[】\]］>＞》]|LABEL(?={_COLON}))(?:{_COLON})?"
# By themselves, these are a product's name and a job's benefits.
_PAIRED = rf"(?:pro|avantages)(?=(?s:.{{,2000}})\b(?:{_FOREIGN_BAD})(?:{_COLON}|[】\]]))"
_FOREIGN = _MARKED.replace("LABEL", f"(?i:{_FOREIGN_GOOD}|{_PAIRED}|{_FOREIGN_BAD})")
HEADING = rf"(?:{_ENGLISH}|{_ANY_START}(?!\A\W\w++\W\Z){_FOREIGN})"
# Any other has a few words and a colon, or is a line like a heading.
_LABEL = rf"{_START}(?:[\w'’]+ ){{0,3}}[\w'’]+:\s|(?<=\n)(?:[^\n.!?]+[:?] *\r?\n|#+ |What |Things )|\b{_ANY} ?:"
_LABEL += rf"|{_ANY_START}(?:【|\[\w{{1,20}}\]|\w{{1,20}}：|(?:[\w'’]++[ \xa0\u202f]){{1,4}}:\s)"
_NOTHING = (
    r"\W*(?i:nothing|none|nichts|keine|rien|aucune?|nada|нет|(?:特に)?(?:なし|ありません)|[没沒]有|[无無]|없음)[,、，]"
    r"(?! ?(?:except|but|apart|other than|aber|außer|mais|sauf|pero|salvo|excepto)\b)"
)
_SECTION = regex.compile(
    rf"(?P<heading>{HEADING})\s*+(?!{HEADING}|{_NOTHING})(?P<body>(?s:.+?))(?={HEADING}|{_LABEL}|\n\r?\n|\Z)"
)
_IS_BAD, _UNPARTED = regex.compile(f"(?i){_BAD}|^con$|{_FOREIGN_BAD}"), regex.compile(_FOREIGN)
_OF_COLUMN = "(?:posi|nega)tive (?:review|feedback|comment)s?|pro|con"
MAY_HAVE_HEADING = r"[\n:：】\]］>＞》]"


def heading_of(column: str) -> int:
    """1 if that name says that its cells are the good, as "Pros" does, -1 if the bad, or else 0."""
    name = " ".join(regex.findall(r"[\p{L}\p{M}'’]+|(?<= )[+-]$", column))
    if not regex.fullmatch(rf"(?i)(?:review )?(?:{_GOOD}|{_BAD}|{_FOREIGN_GOOD}|{_FOREIGN_BAD}|{_OF_COLUMN})", name):
        return 0
    return -1 if _IS_BAD.search(name) else 1


def denies_heading(text: str) -> bool:
    """As "None, the staff were lovely" does under "Cons"."""
    return bool(regex.match(_NOTHING, text))


def headed_sections(text: str) -> list[tuple[range, int]]:
    """Each one's places, and 1 for the good or -1 for the bad. It ends at any other label, or at a blank line."""
    if not regex.search(MAY_HAVE_HEADING, text):
        return []
    cleaned = Cleaned.of(text)
    return [
        (range(*cleaned.source_span(*one.span())), -1 if _IS_BAD.search(one["heading"]) else 1)
        for one in _SECTION.finditer(cleaned.text)
        if not _UNPARTED.search(one["body"])  # a heading in the middle of a sentence leaves both sides in it
    ]
