"""What a review site adds to its reviewer's words: the owner's reply, marks out of five, and its own notices.

In doubt a line is read, since a reviewer may tell of a reply, or end a verdict with a mark.
"""

import regex

_OWNERS_REPLY = (
    r"(?:Response|Reply) from the owner|R[ée]ponse du propri[ée]taire|Respuesta del propietario"
    r"|Resposta do propriet[áa]rio|Antwort vom Inhaber|Risposta d[ae]l (?:proprietario|titolare)"
    r"|Reactie van de eigenaar|Ответ владельца|オーナーからの返信"
)
_OTHER_REPLY = (  # people write these too, so they count only at the start of a later line
    r"(?:Response|Reply) from (?:the )?(?:business|developer|management|seller)"
    r"|(?:Owner|Management|Developer|Seller) (?i:response|reply)"
    r"|R[ée]ponse (?:du (?:d[ée]veloppeur|vendeur)|de la direction)|(?:Respuesta del|Resposta do) vendedor"
    r"|Antwort des (?:Inhaber|Entwickler|Verkäufer)s|商家回[复覆]|사장님 ?(?:댓글|답글)"
)
_LATER_LINE = r"(?<=\S\s{,20}\n *)"
_COLON = r"""(?: ?\([^()\n]{,40}\))?[ \xa0]?[:：](?!\s*+[\p{Ll}"“«'‘「])"""  # before the reply, and no account of it
_DATE = r"(?: (?:\d++|an?) \w+ ago)? *+\r?\n(?!\p{Ll})"
_REPLY = (
    rf"(?={_OWNERS_REPLY}|{_OTHER_REPLY})"
    rf"(?:(?<=(?:\A|[\n.!?。！？…]) *)(?:{_OWNERS_REPLY}){_COLON}"
    rf"|{_LATER_LINE}(?:{_OWNERS_REPLY}|{_OTHER_REPLY})(?:{_COLON}|{_DATE}))(?s:.*)"
)
_LINE_END = r"(?= *+(?![^\r\n]))"
_NOTICE = (
    r"(?i:[(（](?:(?:translated by|traduit par|traducid[oa] por|traduzido pelo|übersetzt von|tradotto da) google"
    r"|google による翻訳|由 ?google ?翻[译譯])[)）]"
    r"|(?<![^\n])[(（](?:originale?|avis d['’]origine|texto original|原文)[)）])"
    rf"|(?<=(?:…|\.\.\.) ?)(?:More|Read more|Plus|Mehr|Más|Mais|Altro){_LINE_END}"
)
_ASPECT = r"(?:Value for money|[\p{Lu}\p{Ll}]{3,15}+|\p{Lo}{2,4}+)[ \xa0]?[:：] ?"
_OUT_OF = r"\d\d?(?:[.,]\d)? ?/ ?(?:5|10)"
_MARK = rf"{_ASPECT}(?:{_OUT_OF}|[1-5](?:[.,]\d)?)"
# A bare number alone may be a fact: "Lifts: 1".
_MARKS = rf"(?<![^\n])(?:{_MARK}(?:[\s|,;]++{_MARK}){{1,12}}|(?=\w){_LATER_LINE}{_ASPECT}{_OUT_OF}){_LINE_END}"

ADDED_BY_A_SITE = regex.compile(f"{_REPLY}|{_NOTICE}|{_MARKS}")
MAY_HAVE_ADDITIONS = regex.compile(r"[\n:：(（…]|\.\.\.")  # several times faster
