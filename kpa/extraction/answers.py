"""What people give as their whole answer, or as a short item under a heading. A name under a message is none."""

from collections import Counter, defaultdict

from kpa.coding.corpus import Corpus
from kpa.coding.sentiment import HEADED
from kpa.text.sentences import ITEM_WORDS
from kpa.text.words import count_words

SEVERAL = 3  # comments


class WholeAnswers:
    def __init__(self, corpus: Corpus) -> None:
        sentences = corpus.sentences_by_row
        self._comments, self._places = len(sentences), defaultdict[str, Counter[int]](Counter)
        for place, (text, rows) in enumerate(zip(corpus.texts, corpus.rows, strict=True)):
            is_item = abs(corpus.leanings[place]) == HEADED and count_words(text) <= ITEM_WORDS
            if times := sum(is_item or sentences[row] == 1 for row in rows):
                self._places[_plain(text)][place] = times

    def shared(self, share: float = 0) -> set[str]:
        """In lower case, those of several comments, and of that `share` of all."""
        least = max(SEVERAL, share * self._comments)
        return {text for text, places in self._places.items() if places.total() >= least}

    def places(self, share: float) -> dict[int, int]:
        """For each that is so `shared`, the place of its usual spelling and side, and its number of comments."""
        shared = (self._places[text] for text in sorted(self.shared(share)))
        return {places.most_common(1)[0][0]: places.total() for places in shared}


def _plain(text: str) -> str:
    return text.lower().rstrip(".!, ")
