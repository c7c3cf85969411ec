"""What a review site adds to its reviewer's words: the owner's reply, marks out of five, and its own notices."""

import regex

_REPLY = "|".join(
    [
        r"(?:response|reply) from (?:the )?(?:owner|business|developer|management|seller)",
        r"(?:owner|management|developer|seller)(?:['’]s)? (?:response|reply)",
        r"r[ée]ponse (?:du (?:propri[ée]taire|d[ée]veloppeur|vendeur)|de la direction)",
        r"respuesta del (?:propietario|desarrollador|vendedor)",
        r"resposta do (?:propriet[áa]rio|desenvolvedor|vendedor)",
        r"antwort (?:vom|des) (?:inhaber|entwickler|verkäufer)s?",
        r"risposta (?:dal|del) (?:proprietario|titolare|venditore)",
        r"reactie van de eigenaar|ответ владельца|オーナーからの返信|商家回[复覆]|사장님 ?(?:댓글|답글)",
    ]
)
# In the middle of a line it must follow a stop and have a colon. "No response from the owner" is a complaint.
_REPLY_ON = (
    rf"(?:(?<=(?:\A|[\n.!?。！？…]) *)(?:{_REPLY})(?: ?\([^()\n]{{,40}}\))?[ \xa0]?[:：]"
    rf"|(?<=\S\s*\n *)(?:{_REPLY})(?: (?:\d++|an?) \w+ ago)? *+(?=\r?\n\s*\S))(?s:.*)"
)
_NOTICE = (
    r"[(（](?:(?:translated by|traduit par|traducid[oa] por|traduzido pelo|übersetzt von|tradotto da) google"
    r"|google による翻訳|由 ?google ?翻[译譯])[)）]"
    r"|(?<![^\n])[(（](?:original|originale|avis d['’]origine|texto original|原文)[)）]"
    r"|(?<=(?:…|\.\.\.) ?)(?-i:More|Read more|Plus|Mehr|Más|Mais|Altro)(?= *+(?![^\r\n]))"
)
_ASPECT, _BETWEEN = r"(?:\p{L}++[ '’]){0,2}\p{L}++[ \xa0]?[:：] ?", r"[\s|,;]++"
_OUT_OF = r"\d\d?(?:[.,]\d)? ?/ ?(?:5|10)"
_MARK = rf"{_ASPECT}(?:{_OUT_OF}|[1-5](?:[.,]\d)?)"
# A bare number alone may be a fact: "Working lifts: 1".
_MARKS = rf"(?<![^\n])(?:{_MARK}(?:{_BETWEEN}{_MARK}){{1,12}}|{_ASPECT}{_OUT_OF})(?= *+(?![^\r\n]))"

ADDED_BY_A_SITE = regex.compile(rf"(?i){_REPLY_ON}|{_NOTICE}|{_MARKS}")
MAY_HAVE_ADDITIONS = regex.compile(r"[\n:：(（…]|\.\.\.")  # several times faster
