"""The core of a complaint: "the lectures were too fast" in "I found that the lectures were too fast for me".

Praise is often put briefly and complaints seldom are, so whole clauses give few of them a key point.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kpa.coding.reader import shipped_head
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT
from kpa.extraction.wording import WORTH, Candidate, Readers
from kpa.text.casing import Casing

CUTS = "cuts"  # the head that finds where to cut
CUTS_SAY = 0.1  # the power of its chance, beside the editor's verdict
MOST_WORDS = 7
SENTENCES_READ, RUNS_READ = 2000, 1500  # the shortest by the head, and the best by the editor
PAUSE = "|"
TOKEN = re.compile(r"(\w+(?:['’-]\w+)*)|[^\w\s]")  # a word, which is the group, or a mark

_NOT, _NEW_CLAUSE = re.compile(r"not|never|cannot|dont|\w+n['’]t"), (PAUSE, "and", "but", "because")


@dataclass(frozen=True)
class Run:
    """Some `words` in a row, in lower case, and the two on each side of them."""

    text: str
    before: Sequence[str]
    words: Sequence[str]
    after: Sequence[str]
    is_denied: bool  # whether a "not" stands before it in its clause, as in "I don't think the course is hard"

    def features(self) -> dict[str, float]:
        words = self.words
        names = [f"{len(words)} words", *(f"has {word}" for word in words)]
        for side, (outside, beyond), inside in (("start", self.before[::-1], words), ("end", self.after, words[::-1])):
            edge, second = inside[0], "".join(inside[1:2])
            names += (f"{side} {name}" for name in (f"{edge} {second}", f"_ {second}", f"{outside}/{edge}"))
            names.append(f"{side} {beyond} {outside}/")
            for place, word in ((f"{side} in", edge), (f"{side} out", outside)):
                names += (f"{place} {form}" for form in (word, f"-{word[-2:]}", f"-{word[-3:]}", min(len(word), 5)))
        return dict.fromkeys(names, 1.0)


def runs_of(sentence: str) -> Iterator[Run]:
    """None reaches across a mark."""
    tokens = list(TOKEN.finditer(sentence))
    words = [PAUSE, PAUSE, *((token[1] or PAUSE).lower() for token in tokens), PAUSE, PAUSE]
    is_denied = False
    for start, first in enumerate(tokens, 2):
        is_denied = bool(_NOT.fullmatch(words[start - 1])) or (is_denied and words[start - 1] not in _NEW_CLAUSE)
        for end in range(start + 1, min(start + MOST_WORDS, words.index(PAUSE, start)) + 1):
            text = sentence[first.start() : tokens[end - 3].end()]
            yield Run(text, words[start - 2 : start], words[start:end], words[end : end + 2], is_denied)


def core_candidates(
    sentences: Sequence[str], places: Sequence[int], casing: Casing, readers: Readers
) -> list[Candidate]:
    """The best runs of the English sentences at those `places`, each wording once. A bare subject is no complaint."""
    read = sorted(places, key=lambda place: len(sentences[place]))[:SENTENCES_READ]
    runs = [(place, run) for place in read for run in runs_of(sentences[place]) if not run.is_denied]
    if not runs:
        return []
    head = shipped_head(CUTS)
    chances = head.probabilities(np.empty((len(runs), 0)), (run.features() for _, run in runs))
    chances = chances[:, head.classes.index(CLEAN)]
    best = list({runs[at][1].text.lower(): at for at in np.argsort(-chances, kind="stable")[:RUNS_READ][::-1]}.values())
    verdicts = readers.verdicts([casing.tidy(runs[at][1].text) for at in best])
    worth = [0 if name == SUBJECT else WORTH.get(name, 0) for name in CLASSES]
    qualities = verdicts @ worth * chances[best] ** CUTS_SAY
    return [
        Candidate(run.text, place, run.text, quality, is_subject=False)
        for (place, run), quality in zip((runs[at] for at in best), qualities.tolist(), strict=True)
    ]
