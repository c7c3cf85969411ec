"""Splitting comments into sentences, and setting aside those that say nothing."""

import re
from collections.abc import Iterator, Sequence

import sentencex

from kpa.summary.records import Skipped, Span

# Han, kana, Thai, Lao, Khmer and Burmese are written without spaces.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff\u1780-\u17ff\u1000-\u109f"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]{{1,20}}")
LONG_SENTENCE = 14  # words
LEAST_PART = 4
MAX_WORDS = 50  # where there is no pause; it keeps nearly every part within the 128 tokens that a matcher reads

# Lines, list items and the parts around a semicolon are points of their own, whatever the splitter thinks.
_BREAK = re.compile(r"[\r\n\u2028\u2029;；•]+|(?:^|(?<=\s))(?:\(?\d{1,2}\)|[1-9]\.(?=\s+[^\W\d]))")
_PAUSE = re.compile(r"([,:，–—-]|\.\.)$")
_LEADING = re.compile(r"[\s*>.,:!?–—-]*")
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
      | 无|没有|無|不知道|なし|特になし|特にありません
    )(?:\ (?:at\ (?:this\ time|the\ moment|all)|right\ now|for\ now|really|sorry|thanks|thank\ you))*""",
    re.VERBOSE,
)


def count_words(text: str) -> int:
    """Two characters of a script without spaces count as a word."""
    return len(_WORD.findall(text))


def split_comments(texts: Sequence[str], language: str) -> tuple[list[Span], list[Skipped]]:
    """The sentences of all rows, and the rows that have none."""
    sentences, skipped = [], []
    for row, text in enumerate(texts):
        found = [Span(row, start, end) for start, end in _spans(text, language) if _says_something(text[start:end])]
        if found and _says_something(text):
            sentences += found
        else:
            skipped.append(Skipped(row, "non-answer" if text.strip() else "empty"))
    return sentences, skipped


def _says_something(text: str) -> bool:
    if not any(map(str.isalpha, text)):
        return False
    if len(text) > 80:
        return True
    words = " ".join(re.findall(r"[^\W\d_]+", text.lower()))
    return not _NON_ANSWER.fullmatch(words) and (len(words) > 1 or not words.isascii())


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    edges = [0, *(edge for found in _BREAK.finditer(text) for edge in found.span()), len(text)]
    for offset, stop in zip(edges[::2], edges[1::2], strict=True):
        for sentence in sentencex.get_sentence_boundaries(language, text[offset:stop]):
            start, end = offset + sentence["start_index"], offset + sentence["end_index"]
            leading = _LEADING.match(text, start, end)
            yield from _in_parts(text, leading.end() if leading else start, end)


def _in_parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A long sentence often makes several points, and whole it matches none: it is cut at its pauses."""
    words = list(_WORD.finditer(text, start, end))
    first = 0
    for place, word in enumerate(words):
        taken, left = place + 1 - first, len(words) - place - 1
        may_cut = taken + left > LONG_SENTENCE and min(taken, left) >= LEAST_PART
        at_pause = may_cut and (_PAUSE.search(word[0]) or words[place + 1][0].lower() == "but")
        if at_pause or taken == MAX_WORDS or not left:
            yield words[first].start(), word.end()
            first = place + 1
