"""What people give as their whole answer. A name under a message is none."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from kpa.coding.corpus import Corpus

SEVERAL = 3  # comments


class WholeAnswers:
    def __init__(self, corpus: Corpus) -> None:
        sentences, self._times = Counter(chain.from_iterable(corpus.rows)), Counter[str]()
        for text, rows in zip(corpus.texts, corpus.rows, strict=True):
            self._times[_plain(text)] += sum(sentences[row] == 1 for row in rows)
        self._comments = len(sentences)

    def shared(self, share: float = 0) -> set[str]:
        """In lower case, those of several comments, and of that `share` of all."""
        return {text for text, times in self._times.items() if times >= max(SEVERAL, share * self._comments)}

    def places_of(self, sentences: Sequence[str], share: float) -> dict[int, int]:
        """One for each that is so `shared`, with its number of comments."""
        shared = self.shared(share)
        places = {text: place for place, text in enumerate(map(_plain, sentences)) if text in shared}
        return {place: self._times[text] for text, place in places.items()}


def _plain(text: str) -> str:
    return text.lower().rstrip(".! ")
