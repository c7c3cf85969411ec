"""The recipes of the heads that choose wordings: `wording` for key points, and `themes` for headings."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from kpa.data.frame_files import frame_files, read_codes
from kpa.data.loading import load_dataset
from kpa.data.wordings import LabelledWordings, labelled_wordings
from kpa.data.written_labels import foreign_wordings
from kpa.extraction.editor import CLEAN, SUBJECT, UNUSABLE
from kpa.extraction.features import Usage, phrase_features, written_features
from kpa.extraction.phrases import shared_phrases
from kpa.extraction.pieces import find_pieces
from kpa.matching.names import MULTILINGUAL
from kpa.text.casing import Casing
from kpa.training.heads.fitting import Chances, Example, Penalty, Recipe
from kpa.training.real_texts import sentences_of

WRITTEN, WRITTEN_WEIGHT = "written", 0.3  # the domain of what no comment says
SPOILT_WEIGHT, JOINED_SHARE = 0.7, 0.4
SHORT_WORD = 3  # letters
ALL_PHRASES = 10_000
LEAST_COUNTS = {"default": 3, MULTILINGUAL: 6}  # the rare words of 16 languages would double a head
LEADING = 0.1  # the share of a file's candidates whose precision is reported


def piece_examples(model: str) -> list[Example]:
    examples, chance = [], random.Random(0)
    for source in _sources(model):
        sentences = sentences_of(source.comments, source.language)
        usage, pieces = Usage(sentences, source.language), find_pieces(sentences, source.language)
        labels = {text.lower(): label for text, label in source.pieces.items()}
        labelled = {piece: label for piece in pieces if (label := labels.get(piece.text.lower()))}
        good = [piece.text for piece, label in labelled.items() if label in (CLEAN, SUBJECT)]
        for piece, label in labelled.items():
            text = sentences[piece.sentence] if piece.is_whole else piece.text
            examples.append(Example(text, features := usage.of_piece(piece), label, source.name))
            if label in (CLEAN, SUBJECT) and (spoilt := _spoilt(piece.text, chance.choice(good), chance)):
                # It keeps the embedding and the length, so that only the damage tells the two apart.
                damaged = _lengths(usage.of_piece(replace(piece, text=spoilt)), False) | _lengths(features, True)
                examples.append(Example(text, damaged, UNUSABLE, WRITTEN, SPOILT_WEIGHT))
    experts = sorted(set(load_dataset("argkp")["train"]["key_point"]))
    return examples + [_written(text, CLEAN, 1.0) for text in experts]


def phrase_examples(model: str) -> list[Example]:
    examples = []
    for source in _sources(model):
        labels = {text.lower(): label for text, label in source.phrases.items()}
        sentences = sentences_of(source.comments, source.language)
        casing = Casing(sentences)
        for phrase in shared_phrases(sentences, ALL_PHRASES):
            if label := labels.get(phrase.text.lower()):
                examples.append(Example(phrase.text, phrase_features(phrase, casing), label, source.name))
    return [*examples, *_frames_labels()]


def figures(good: str, examples: Sequence[Example], chances: Chances) -> dict[str, float]:
    """How well the chance of the class `good` ranks each file's candidates: the means over the files."""
    rows = []
    for domain in sorted({example.domain for example in examples} - {WRITTEN}):
        own = [at for at, example in enumerate(examples) if example.domain == domain]
        right, scores = np.array([examples[at].label == good for at in own]), chances[good][own]
        leading = right[scores >= np.quantile(scores, 1 - LEADING)]
        rows.append(
            [right.mean(), leading.mean(), average_precision_score(right, scores), roc_auc_score(right, scores)]
        )
    names = ("good", "good_in_best_tenth", "average_precision", "auc")
    return dict(zip(names, np.mean(rows, axis=0).round(3).tolist(), strict=True))


def _sources(model: str) -> list[LabelledWordings]:
    return labelled_wordings() + (foreign_wordings() if model == MULTILINGUAL else [])


def _spoilt(text: str, other: str, chance: random.Random) -> str | None:
    """A good wording cut off after a short word, or joined to another: faults that the samples hold too seldom."""
    words = text.split()
    if chance.random() < JOINED_SHARE:
        return chance.choice([" and ", " and ", ", ", " & ", " ("]).join([text, other])
    ends = [end for end, word in enumerate(words[:-1], 1) if end > 1 and len(word) <= SHORT_WORD]
    return " ".join(words[: chance.choice(ends)]) if ends else None


def _lengths(features: Mapping[str, float], wanted: bool) -> dict[str, float]:
    """The features of length, or all the others."""
    return {name: value for name, value in features.items() if name.startswith("over ") == wanted}


def _frames_labels() -> Iterator[Example]:
    for file in frame_files("coded_comments") + frame_files("written_answers"):
        for code in read_codes(file):
            label = SUBJECT if code.kind == "theme" else CLEAN
            yield from (_written(text, label, WRITTEN_WEIGHT) for text in code.labels)


def _written(text: str, label: str, weight: float) -> Example:
    return Example(text, written_features(text), label, WRITTEN, weight)


def wording_recipe(model: str) -> Recipe:
    penalty = Penalty(c=0.1, embedding_scale=2, least_count=LEAST_COUNTS[model])
    return Recipe(partial(piece_examples, model), penalty, partial(figures, CLEAN))


def themes_recipe(model: str) -> Recipe:
    penalty = Penalty(c=0.3, embedding_scale=3, least_count=LEAST_COUNTS[model])
    return Recipe(partial(phrase_examples, model), penalty, partial(figures, SUBJECT))
