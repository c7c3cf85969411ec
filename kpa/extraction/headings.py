"""How well each shared phrase would head a theme of this file.

The editor reads a phrase alone, so it likes "Shoes" and dislikes "Driver". In reviews of a courier it is the other way
round, which only the comments can show. So a head weighs the editor's verdict with how people use the phrase.
In a large file it has only half the say.
"""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kpa.extraction.editor import CLASSES, SUBJECT, VAGUE
from kpa.extraction.features import STRESS, is_name, phrase_features
from kpa.extraction.phrases import Phrase, shared_phrases
from kpa.extraction.wording import THEMES, Candidate, Readers, best_places, edited
from kpa.text.accents import Accents
from kpa.text.casing import Casing
from kpa.text.words import count_words

HEADINGS = "headings"
PHRASES_READ = 2500  # the commonest
MOST_PHRASES, MOST_FOREIGN_PHRASES = 250, 1000  # that are weighed. The head that picks them knows few foreign words.
CLOSEST_SHARE, LEAST_CLOSEST = 0.02, 5  # the sentences that even a small theme should be about
# How much a phrase's reading alone counts, by the number of sentences. In a large file someone writes "Drivers" too,
# and the tree needs broad headings ("Vehicles") that the head of headings finds vague.
SAYS_ALONE = {1000: 0.0, 2000: 0.5}
LEAST_HEADING = 0.3  # of the best phrase's quality


def theme_candidates(
    sentences: Sequence[str], answers: Collection[str], casing: Casing, readers: Readers
) -> list[Candidate]:
    """The shared phrases that would make good headings. They are first read without an embedding.

    A name is a vague heading, unless it is among the `answers`: what several people say alone, in lower case.
    """
    reader = readers.heads
    phrases, head = shared_phrases(sentences, PHRASES_READ), reader.head(THEMES)
    features = (phrase_features(phrase, casing) for phrase in phrases)
    rough = head.probabilities(np.zeros((len(phrases), len(head.embedding_weights)), np.float32), features)
    is_named = np.array([one.text.lower() in answers and is_name(one.text, casing) for one in phrases], bool)
    promise = _chance_of_theme(rough, head.classes, is_named) * np.log1p([phrase.uses for phrase in phrases])
    if not (best := best_places(promise, MOST_PHRASES if readers.english else MOST_FOREIGN_PHRASES)):
        return []
    read = ReadPhrases([phrases[at] for at in best], sentences, casing, readers)
    qualities = read.qualities(is_named[best]) * Accents(sentences).chances_of_none_missing(read.texts)
    return [
        Candidate(phrase.text, phrase.sentence, phrase.text, quality, is_subject=True)
        for phrase, quality in zip(read.phrases, qualities.tolist(), strict=True)
        if quality >= LEAST_HEADING * qualities.max()
    ]


class ReadPhrases:
    """Phrases of the `sentences`, with what the editor and the head of themes make of each."""

    def __init__(self, phrases: Sequence[Phrase], sentences: Sequence[str], casing: Casing, readers: Readers) -> None:
        self.phrases, self.texts = phrases, [phrase.text for phrase in phrases]
        self._sentences, self._reader = sentences, readers.heads
        self._forms = [phrase_features(phrase, casing) for phrase in phrases]
        self._verdicts = readers.verdicts(list(map(casing.tidy, self.texts)))
        self._as_themes = self._reader.probabilities(THEMES, self.texts, self._forms)

    def qualities(self, is_named: NDArray[np.bool_]) -> NDArray:
        """A name that people give as their answer needs no other evidence of its use."""
        themes, headings = self._reader.head(THEMES), self._reader.head(HEADINGS)
        alone = _chance_of_theme(edited(self._as_themes, self._verdicts, themes), themes.classes, is_named)
        chances = self._reader.probabilities(HEADINGS, self.texts, self.features())
        in_use = _chance_of_theme(chances, headings.classes)
        in_use *= _chance_of_theme(self._verdicts, CLASSES, may_be_vague=True)  # that head knows only names of things
        say = np.where(is_named, 1, np.interp(len(self._sentences), list(SAYS_ALONE), list(SAYS_ALONE.values())))
        return say * alone + (1 - say) * in_use

    def features(self) -> Iterator[dict[str, float]]:
        """Each one's form, those two readings, and how far the sentences are about it.

        Its sentences are counted only in logs. Given their plain share, the head learns to refuse the whole file's
        subject, and with that any subject that a quarter of the sentences name.
        """
        reader, sentences = self._reader, self._sentences
        names = [*(f"editor: {name}" for name in CLASSES), *(f"head: {name}" for name in reader.head(THEMES).classes)]
        readings = np.log(np.hstack([self._verdicts, self._as_themes]))
        cosines = 10 * reader.embed(self.texts) @ reader.embed(sentences).T  # so that they vary as much as the logs
        lengths, closest = list(map(count_words, sentences)), max(LEAST_CLOSEST, int(CLOSEST_SHARE * len(sentences)))
        for phrase, form, reading, own in zip(self.phrases, self._forms, readings, cosines, strict=True):
            measures = dict(zip(names, reading, strict=True)) | {
                "sentences": math.log(len(sentences)),
                "sentences with it": math.log(len(phrase.holders)),
                "their least length": math.log(min(lengths[at] for at in phrase.holders)),
                "their cosine": own[phrase.holders].mean(),
                "the closest's cosine": np.sort(own)[-closest:].mean(),
                "the usual cosine": own.mean(),
            }
            yield form | {name: STRESS * value for name, value in measures.items()}


def _chance_of_theme(chances: NDArray, classes: Sequence[str], may_be_vague: NDArray | bool = False) -> NDArray:
    return chances[:, classes.index(SUBJECT)] + may_be_vague * chances[:, classes.index(VAGUE)]
