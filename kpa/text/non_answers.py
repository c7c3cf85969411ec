"""Telling answers from "n/a" and "no comment"."""

import re

from kpa.text.words import words_of

_NON_ANSWER = re.compile(
    r"""(?:
        n\ ?a|n\ ?c|nan|null|nil|none|no|nope|yes|ok|okay|idk|dk|x+|test|blank|same|ditto|unsure|unknown|pass|skip
      | (?:(?:i\ have|i\ ve|there\ is)\ )?(?:no|nothing|none)
        (?:\ (?:other|further|additional|more|else|really|much|specific|special|in\ particular))*
        (?:\ (?:comments?|answer|opinion|idea|suggestions?|response|feedback|thoughts|clue|to\ (?:add|say|report)))?
        (?:\ (?:that\ )?(?:i\ can\ think\ of|comes\ to\ mind))?
      | not\ (?:applicable|sure|really|at\ this\ time)|(?:i\ )?(?:m|am)\ not\ sure|does\ not\ apply
      | (?:i\ )?(?:don\ ?t|do\ not)\ (?:know|have\ any)|(?:i\ )?(?:can\ ?t|cannot)\ think\ of\ any(?:thing)?
      | prefer\ not\ to\ (?:say|answer)|(?:see|same\ as|as)\ (?:above|previous|before)(?:\ answer)?
      | (?:no\ )?(?:thanks?|thank\ you)(?:\ (?:so|very)\ much)?(?:\ for\ (?:asking|listening|(?:the|this)\ survey))?
      | please|etc|that\ s\ (?:all|it)
      | k\ ?a|keine(?:\ (?:angabe|ahnung))?|kein\ kommentar|nichts|nein|wei(?:ß|ss)\ nicht|danke
      | nada|ninguno|ninguna|sin\ comentarios?|no\ s[eé]|gracias|rien|aucun|ras|je\ ne\ sais\ pas|merci
      | 无|没有|無|不知\ 道|なし|特に\ なし|特に\ あり\ ませ\ ん
    )(?:\ (?:at\ (?:this\ time|the\ moment|all)|right\ now|for\ now|really|sorry|thanks|thank\ you))*""",
    re.VERBOSE,
)


def says_something(text: str) -> bool:
    if not any(map(str.isalpha, text)):
        return False
    if len(text) > 80:
        return True
    words = " ".join(words_of(text))
    return not _NON_ANSWER.fullmatch(words) and (len(words) > 1 or not words.isascii())
