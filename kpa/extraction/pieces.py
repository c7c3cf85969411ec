"""The sentences and clauses that could stand as key points."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from kpa.text.words import EMOJI, SPACE_AS_PAUSE, count_words

LEAST_CLAUSE = 3  # words

_CLAUSE_BREAK = re.compile(
    r"\s*(?:[,:(](?!\d)|[，、،：–—]|\.{2,}|--+|\s-\s|\s(?=(and|but|because|so\ that|which|since|especially)\s))\s*"
    f"|{SPACE_AS_PAUSE}",
    re.I,
)
# Marks around only a part of a sentence stay, as in '"Deluxe" rooms are tiny'.
_ENCLOSED = r"""(?:["“„][^\s"“”][^"“”]*["“”]|'[^']+'|\([^()]+\)|\[[^\[\]]+\])"""
# Some words open a sentence only before a comma or a subject: not in "First aid", "Plus sizes" or "So many queues".
_OPENER = regex.compile(
    rf"""(?:(?:
        and|but|yet(?!\ another)|also|or|because(?!\ of)|however|finally|lastly|firstly|secondly|please|pls|honestly
        |additionally|otherwise|(?:i|we)\ (?:really\ )?(?:think|believe)(?:\ that)?(?!\ (?:of|about|in)\ )(?=\ \w+\ \w)
        |(?:i|we)\ (?:really\ )?feel(?:\ that|\ like(?!\ an?\ )|(?=\ (?:the|we|they|it|there|you)\ ))
        |aber|und|außerdem|pero|además|porém|inoltre|maar|ancak|tetapi|но|و?لكن|लेकिन|그리고|하지만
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


def find_pieces(sentences: Sequence[str]) -> list[Piece]:
    """Each wording once, and as a whole sentence if anybody says it so."""
    firsts: dict[str, Piece] = {}
    for piece in sorted(all_pieces(sentences), key=lambda piece: not piece.is_whole):
        firsts.setdefault(piece.text.lower(), piece)
    return list(firsts.values())


def all_pieces(sentences: Sequence[str]) -> list[Piece]:
    return [piece for place, sentence in enumerate(sentences) for piece in _pieces(sentence, place)]


def has_several_parts(text: str) -> bool:
    return bool(_CLAUSE_BREAK.search(text))


def _pieces(sentence: str, place: int) -> Iterator[Piece]:
    yield Piece(_trimmed(sentence) or sentence, place)
    breaks = list(_CLAUSE_BREAK.finditer(sentence))
    if not breaks:
        return
    edges = [0, *(edge for found in breaks for edge in found.span()), len(sentence)]
    cuts = ["", *((found[0].strip()[:1] or found[1] or ",").lower() for found in breaks), ""]
    for start, end, (before, after) in zip(edges[::2], edges[1::2], pairwise(cuts), strict=True):
        if count_words(text := _trimmed(sentence[start:end])) >= LEAST_CLAUSE:
            yield Piece(text, place, before, after)


def _trimmed(text: str) -> str:
    text = _OPENER.sub("", text, count=1)
    return text[: closer.start()] if (closer := _CLOSER.match(text)) else text
