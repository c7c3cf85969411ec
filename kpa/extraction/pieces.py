"""The sentences and clauses that could stand as key points."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import regex

from kpa.text.conjunctions import conjunctions_of
from kpa.text.language import ENGLISH
from kpa.text.words import EMOJI, SPACE_AS_PAUSE, UNSPACED, count_words

LEAST_CLAUSE = 3  # words
LEAST_SET, SET_SHARE = 3, 0.3  # the uses of a set phrase, and their share of those of each of its words

_CLAUSE_BREAK = re.compile(
    r"\s*(?:[,:(](?!\d)|[，、،：–—]|\.{2,}|--+|\s-\s|\s(?=(and|but|because|so\ that|which|since|especially)\s))\s*"
    f"|{SPACE_AS_PAUSE}",
    re.I,
)
_WORD = re.compile(r"\w+")
# Marks around only a part of a sentence stay, as in '"Deluxe" rooms are tiny'.
_ENCLOSED = r"""(?:["“„][^\s"“”][^"“”]*["“”]|'[^']+'|\([^()]+\)|\[[^\[\]]+\])"""
# Some words open a sentence only before a comma or a subject: not in "First aid", "Plus sizes" or "So many queues".
# The foreign ones here mean nothing else in any language, so they are trimmed in a file that mixes several too.
_OPENER = regex.compile(
    rf"""(?:(?:
        and|but|yet(?!\ another)|also|or|because(?!\ of)|however|finally|lastly|firstly|secondly|please|pls|honestly
        |additionally|otherwise|(?:i|we)\ (?:really\ )?(?:think|believe)(?:\ that)?(?!\ (?:of|about|in)\ )(?=\ \w+\ \w)
        |(?:i|we)\ (?:really\ )?feel(?:\ that|\ like(?!\ an?\ )|(?=\ (?:the|we|they|it|there|you)\ ))
        |aber|und|außerdem|pero|adem[aá]s(?!\ del?\ )|porém|inoltre|tetapi|но|و?لكن|लेकिन|그리고|하지만
        |(?:first|second)(?:\ of\ all|\ off)
        |(?:first|second|plus|overall|again|so)(?=\s*[,:!]|\ (?:the|an?|i|we|it|they|you|there|my|our|please)\s)
    )[\s,:!]+|(?:但是|而且|所以[说說]?|しかし(?:ながら)?)[，、]?|(?!{_ENCLOSED}\W+\w)[\s"“”'(\[¡・]|{EMOJI})*""",
    regex.I | regex.VERBOSE,
)
_CLOSER = regex.compile(
    rf"""(?:
        (?<=[\s,])(?:please|pls|thanks|thank\ you|etc|asap|tbh|as\ well|[:;]-?[()]|[@\#]\p{{L}}\w*)
        |[\s.!,:"“”。！，、،।…–—-](?<!\w\W+{_ENCLOSED})|{EMOJI}
    )*""",
    regex.I | regex.REVERSE | regex.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    """`text` is one unbroken piece of the sentence at place `sentence`.

    `before` and `after` are the marks or words at which it was cut, or "" at the sentence's own ends.
    """

    text: str
    sentence: int
    before: str = ""
    after: str = ""

    @property
    def is_whole(self) -> bool:
        return not (self.before or self.after)


def find_pieces(sentences: Sequence[str], language: str = ENGLISH) -> list[Piece]:
    """Each wording once, and as a whole sentence if anybody says it so."""
    firsts: dict[str, Piece] = {}
    for piece in sorted(all_pieces(sentences, language), key=lambda piece: not piece.is_whole):
        firsts.setdefault(piece.text.lower(), piece)
    return list(firsts.values())


def all_pieces(sentences: Sequence[str], language: str = ENGLISH) -> list[Piece]:
    cutter = _cutter(language)
    unbroken = cutter.set_phrases(sentences)
    return [piece for place, sentence in enumerate(sentences) for piece in cutter.pieces(sentence, place, unbroken)]


def has_several_parts(text: str, language: str = ENGLISH) -> bool:
    return bool(_cutter(language).breaks.search(text))


class _Cutter:
    """It knows the English conjunctions too. A cut at another language's is named by the English word."""

    def __init__(self, language: str) -> None:
        own = conjunctions_of(language)
        links = (rf"\s(?=(?P<{name}>{words})\s)" for name, words in own.links.items())
        self.breaks = re.compile("|".join([_CLAUSE_BREAK.pattern, *links]), re.I)
        self._pair = re.compile(rf"\b(\w+)(?= (?:{own.and_ or 'and'}) (\w+))", re.I)
        words = "|".join(filter(None, own)) or "(?!)"
        self._opener = regex.compile(rf"(?:(?:{words})(?:[\s,:!]+|(?<=[、{UNSPACED}])[，、]?))*", regex.I)

    def set_phrases(self, sentences: Sequence[str]) -> set[tuple[str, str]]:
        """Two words that are often joined by "and" and seldom apart, as in "the right to keep and bear arms"."""
        text = "\n".join(sentences).lower()
        pairs = {pair: times for pair, times in Counter(self._pair.findall(text)).items() if times >= LEAST_SET}
        uses = Counter(_WORD.findall(text) if pairs else ())
        return {pair for pair, times in pairs.items() if times > SET_SHARE * max(uses[word] for word in pair)}

    def pieces(self, sentence: str, place: int, unbroken: Collection[tuple[str, str]]) -> Iterator[Piece]:
        yield Piece(self._trimmed(sentence) or sentence, place)
        pairs = self._pair.finditer(sentence) if unbroken else ()
        kept = {one.end() for one in pairs if (one[1].lower(), one[2].lower()) in unbroken}
        breaks = [found for found in self.breaks.finditer(sentence) if found.start() not in kept]
        if not breaks:
            return
        edges = [0, *(edge for found in breaks for edge in found.span()), len(sentence)]
        cuts = ["", *((found[0].strip()[:1] or found[1] or found.lastgroup or ",").lower() for found in breaks), ""]
        for start, end, (before, after) in zip(edges[::2], edges[1::2], pairwise(cuts), strict=True):
            if count_words(text := self._trimmed(sentence[start:end])) >= LEAST_CLAUSE:
                yield Piece(text, place, before, after)

    def _trimmed(self, text: str) -> str:
        for opener in (_OPENER, self._opener, _OPENER):
            text = opener.sub("", text, count=1)
        return text[: closer.start()] if (closer := _CLOSER.match(text)) else text


_cutter = cache(_Cutter)
