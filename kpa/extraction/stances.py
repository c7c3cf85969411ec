"""Giving a wording to the stance that mostly uses it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kpa.coding.corpus import Corpus
from kpa.extraction.pieces import all_pieces
from kpa.extraction.wording import Candidate


def on_their_usual_sides(candidates: Sequence[Candidate], corpus: Corpus, language: str) -> list[Candidate]:
    """A wording is a candidate only once, and takes the stance of its sentence. So that must not be a stray use."""
    uses, sides = defaultdict(list), corpus.sides.tolist()
    for piece in all_pieces(corpus.texts, language):
        uses[piece.text.lower()].append(piece.sentence)

    def source(one: Candidate) -> int:
        places, comments = uses[one.text.lower()], Counter[int]()
        for place in places:
            comments[sides[place]] += len(corpus.rows[place])
        return max([one.sentence, *places], key=lambda place: comments[sides[place]])

    return [replace(one, sentence=source(one)) for one in candidates]
