"""The stage that finds themes and key points in a corpus."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, zip_longest

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kpa.coding.corpus import Corpus
from kpa.coding.fitting import Floats
from kpa.coding.heads import terms_of
from kpa.coding.judges import Judge
from kpa.coding.sides import NEGATIVE, NO_SIDE, may_match
from kpa.extraction.answers import WholeAnswers
from kpa.extraction.cores import core_candidates
from kpa.extraction.coverage import GRANULARITIES, choose, typicality, wording_power
from kpa.extraction.editor import SUBJECT
from kpa.extraction.headings import theme_candidates
from kpa.extraction.hearing import heard
from kpa.extraction.meaning import as_meant
from kpa.extraction.opposites import Opposer
from kpa.extraction.stances import on_their_usual_sides
from kpa.extraction.themes import choose_themes
from kpa.extraction.topic import Topic
from kpa.extraction.wording import WORTH, Candidate, point_candidates
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.settings import Settings
from kpa.pipeline.common_answers import CommonAnswer
from kpa.pipeline.counting import Counting
from kpa.pipeline.roots import NOTABLE
from kpa.text.casing import Casing
from kpa.text.words import count_words, words_of

LEAST_POOL = 24  # however few are wanted, since the narrower ones are then merged into those
MOST_THEMES, NODES_PER_THEME = 24, 3
FEW, FEW_SENTENCES = 12, 50  # so few key points, or those of so few sentences, need no headings
SMALL = 500  # sentences, among which a point may be made a few times, never twice alike and never plainly
MOST_HEARD = 100  # of the best worded candidates
LEAST_THEME = 0.004  # of the sentences, for a theme to have to itself
CLEAR, STEEPNESS = 0.5, 2  # the logit from which a sentence is clearly on a theme, and how much sharper that is
SAME_SUBJECT = 0.8  # the cosine from which a subject only repeats a theme
LEAST_QUALITY = 0.22  # of a key point's wording, unless most are worse
POOR = 0.08  # a wording below this is never used where themes will hold its sentences
TYPICALITY_POWER = 0.5
HEAD_START = 0.2  # of a complaint's way to a perfect match: the matcher ties fewer sentences to one than the judge does


def min_count_of(comments: int, stated: int | None = None) -> int:
    """By default, 2 for twenty comments, 3 for a hundred, 6 for a thousand, 34 for a hundred thousand."""
    return stated or max(2, math.ceil(comments**0.4 / 3))


def most_key_points(settings: Settings) -> int:
    return settings.max_key_points or GRANULARITIES[settings.granularity].most + len(settings.key_points)


def has_themes(settings: Settings, corpus: Corpus) -> bool:
    is_few = most_key_points(settings) <= FEW or len(corpus.texts) <= FEW_SENTENCES
    return not (is_few or settings.flat or settings.key_points)


class Extraction:
    def __init__(self, corpus: Corpus, counting: Counting, settings: Settings, min_count: int) -> None:
        self._corpus, self._sample, self._settings = corpus, corpus.sample, settings
        self._encoder, self._scale = counting.fitter.encoder, counting.fitter.scale
        self._readers = counting.models.readers(counting.language)
        self._topic = Topic(topic, self._encoder, self._readers.heads) if (topic := self._encoder.topic) else None
        self._counts, self._casing = self._sample.comment_counts(), Casing(self._sample.texts)
        self._answers = WholeAnswers(corpus)
        self._least = float(min_count * self._counts.sum() / corpus.comment_counts().sum())

    def key_points(
        self, seeds: Sequence[KeyPoint] = (), opposer: Opposer | None = None, judge: Judge | None = None
    ) -> list[KeyPoint]:
        """New ones, numbered after the `seeds`. Themes lead; then the one that adds most, and any opposite of it."""
        room = most_key_points(self._settings) - len(seeds)
        phrases = self._phrases
        themes = self._themes(phrases, min(MOST_THEMES, room // NODES_PER_THEME)) if phrases else []
        candidates = self._candidates(phrases, themes)
        points = self._points(candidates, seeds, room - len(themes), judge)
        points = self._with_opposites(points, seeds, candidates, opposer) if opposer else points
        found = enumerate(zip([*themes, *points], _sides([*themes, *points], self._sample), strict=True), len(seeds))
        return [self._key_point(id, candidate, side, self._sample) for id, (candidate, side) in found]

    def headings(self) -> list[KeyPoint]:
        """All that could be themes."""
        return [self._key_point(id, phrase, NO_SIDE, self._sample) for id, phrase in enumerate(self._phrases)]

    def common_answers(self) -> list[CommonAnswer]:
        """The commonest first. They need no editor's blessing: "IT", or "All good". A frame gains only subjects."""
        if not (times := self._answers.places(NOTABLE)):
            return []
        corpus, places = self._corpus, list(times)
        texts = [corpus.texts[place] for place in places]
        read = point_candidates(texts, self._casing, self._readers)
        whole = [replace(one, sentence=places[one.sentence]) for one in read if one.encoded_as == texts[one.sentence]]
        whole = [one for one in self._beyond_topic(whole) if one.is_subject or not self._settings.key_points]
        whole.sort(key=lambda one: (-times[one.sentence], one.sentence))
        return [
            CommonAnswer(self._key_point(0, one, side, corpus), one.sentence, times[one.sentence])
            for one, side in zip(whole, _sides(whole, corpus), strict=True)
        ]

    @cached_property
    def _phrases(self) -> list[Candidate]:
        if not has_themes(self._settings, self._sample):
            return []
        answers = self._answers.shared()
        return self._beyond_topic(theme_candidates(self._sample.texts, answers, self._casing, self._readers))

    def _themes(self, phrases: Sequence[Candidate], most: int) -> list[Candidate]:
        cosines = self._embed(phrases) @ self._sample.embeddings.T
        logits = self._scale.slope * (cosines - self._scale.centre)
        for row, phrase in zip(logits, phrases, strict=True):
            for term, weight in self._sample.rare_terms(phrase.text).items():
                row[self._sample.holders[term]] += weight
        chances, weights = expit(STEEPNESS * (logits - CLEAR)), self._counts.astype(np.float32)
        worth = chances * cosines**2 * np.array([[phrase.quality] for phrase in phrases], np.float32)
        least = max(self._least, LEAST_THEME * float(weights.sum()))
        return [phrases[place] for place in choose_themes(chances, worth, weights, most, least)]

    def _candidates(self, phrases: Sequence[Candidate], themes: Sequence[Candidate]) -> list[Candidate]:
        """The pieces and the cores of complaints that read well, and the narrower subjects."""
        named = {phrase.text.lower() for phrase in phrases}
        pieces = point_candidates(self._sample.texts, self._casing, self._readers)
        pieces = as_meant(pieces, self._sample.texts) if self._readers.english else pieces
        found = self._with_sides(self._other_than(named, pieces), keeps_subjects=not phrases)
        found += [replace(phrase, quality=WORTH[SUBJECT] * phrase.quality) for phrase in phrases]
        least = np.median([one.quality for one in found] or [0]).clip(POOR if themes else 0, LEAST_QUALITY)
        found += self._with_sides(self._other_than({one.text.lower() for one in found}, self._cores()))
        found = self._beyond_topic([one for one in found if one.quality >= least])
        if not themes:
            return found
        repeats = (self._embed(found) @ self._embed(themes).T).max(axis=1) >= SAME_SUBJECT
        return [one for one, is_repeat in zip(found, repeats, strict=True) if not (is_repeat and one.is_subject)]

    def _cores(self) -> list[Candidate]:
        """Even a small file takes no poor one, since that would be our slip and not its writer's."""
        sample = self._sample
        if not (sample.sentiment and self._readers.english):
            return []
        complaints = np.flatnonzero(sample.sides == sample.side_index(NEGATIVE)).tolist()
        cores = core_candidates(sample.texts, complaints, self._casing, self._readers)
        return [one for one in as_meant(cores, sample.texts) if one.quality >= LEAST_QUALITY]

    def _with_sides(self, found: list[Candidate], *, keeps_subjects: bool = False) -> list[Candidate]:
        """Among praise and complaint a point must clearly be one of them, unless nothing else would name a subject."""
        if not (found and self._sample.side_names):
            return found
        if (sentiment := self._sample.sentiment) is None:
            return on_their_usual_sides(found, self._sample, self._readers.language)
        clearness = sentiment.clearness([one.encoded_as for one in found], plainly=len(self._sample.texts) > SMALL)
        clearness[[one.is_subject and keeps_subjects for one in found]] = 1
        return [replace(one, quality=one.quality * clear) for one, clear in zip(found, clearness, strict=True)]

    def _other_than(self, known: Collection[str], found: Iterable[Candidate]) -> list[Candidate]:
        return [one for one in found if one.text.lower() not in known and not self._is_stray(one.text)]

    def _is_stray(self, text: str) -> bool:
        """One word that only one comment has, and that the editor's vocabulary lacks.

        Keys struck at random read as a noun, and lie close to other such.
        """
        if count_words(text) > 1 or self._readers.editor.rarity(text.lower())[0] == 1:
            return False
        words, texts = set(words_of(text)), self._sample.texts
        places = {place for term in terms_of(text) for place in self._sample.holders.get(term, ())}
        return sum(self._counts[place] for place in places if words <= set(words_of(texts[place]))) <= 1

    def _points(
        self, candidates: Sequence[Candidate], seeds: Sequence[KeyPoint], room: int, judge: Judge | None
    ) -> list[Candidate]:
        """The sides take turns, so that much praise can't crowd out the complaints.

        Where they are too few to fill the `room`, a `judge`'s matches then choose more.
        """
        if not candidates:
            return []
        sample = self._sample
        sides = np.array([*_sides(candidates, sample), *(sample.side_index(seed.side) for seed in seeds)])
        embeddings = self._encoder.embed([one.encoded_as for one in candidates] + [seed.counted_as for seed in seeds])
        closeness = self._scale.closeness(embeddings @ sample.embeddings.T)
        if sample.sentiment:
            is_complaint = sides == sample.side_index(NEGATIVE)
            closeness[is_complaint] += HEAD_START * (1 - closeness[is_complaint])
        agrees = may_match(sides, sample.sides)
        closeness[~agrees] = -1
        supplied = {place: seed.counted_as for place, seed in enumerate(seeds, len(candidates))}
        quality = np.array([one.quality for one in candidates])
        quality *= self._topic.novelty(candidates) if self._topic else 1
        # One that is against its own sentence reads otherwise than it was meant, as "Better battery life" may.
        quality *= [agrees[place, one.sentence] for place, one in enumerate(candidates)]
        granularity, most = GRANULARITIES[self._settings.granularity], max(LEAST_POOL, room)

        def chosen(scores: Floats, taken: list[int]) -> list[int]:
            typical = typicality([one.text for one in candidates], sample.holders, scores[: len(candidates)] >= 0)
            weighed, rankings = quality * typical**TYPICALITY_POWER, []
            for own, sentences in _by_side(sides[: len(candidates)], sample.sides):
                own_quality = weighed[own] ** wording_power(sentences)
                places = choose(scores[own], own_quality, scores[taken], self._counts, granularity, self._least)
                rankings.append(map(own.item, places))
            in_turn = (place for place in chain.from_iterable(zip_longest(*rankings)) if place is not None)
            return list(islice(in_turn, most))

        found = chosen(closeness, [*supplied])
        if judge and len(found) < room:
            best = [*found, *np.argsort(-quality, kind="stable")[:MOST_HEARD].tolist()]
            wordings = supplied | {place: self._casing.tidy(candidates[place].text) for place in best}
            found += chosen(np.where(agrees, heard(wordings, closeness, sample, judge), -1), [*supplied, *found])
        return [candidates[place] for place in found[:most]]

    def _with_opposites(
        self, chosen: Sequence[Candidate], seeds: Sequence[KeyPoint], candidates: Sequence[Candidate], opposer: Opposer
    ) -> list[Candidate]:
        def tidied(own: Iterable[Candidate]) -> list[Candidate]:
            return [replace(one, text=self._casing.tidy(one.text)) for one in own]

        supplied = [Candidate(seed.counted_as, -1, seed.counted_as, 1, seed.kind == THEME) for seed in seeds]
        everything, others = supplied + tidied(chosen), tidied(one for one in candidates if one not in chosen)
        points, others = ([one for one in own if not one.is_subject] for own in (everything, others))
        found = opposer(points, others, self._closeness) if points and others else {}
        return [one for point in everything for one in (point, found.get(point)) if one and one not in supplied]

    def _closeness(self, rows: Sequence[Candidate], columns: Sequence[Candidate]) -> NDArray[np.floating]:
        return self._scale.closeness(self._embed(rows) @ self._embed(columns).T)

    def _beyond_topic(self, candidates: list[Candidate]) -> list[Candidate]:
        return self._topic.beyond(candidates, self._sample) if self._topic else candidates

    def _key_point(self, id: int, candidate: Candidate, side: int, corpus: Corpus) -> KeyPoint:
        text = self._casing.tidy(candidate.text)
        return KeyPoint(
            id=id,
            text=text,
            counted_as=text,
            side=corpus.side_name(side),
            source_row=min(corpus.rows[candidate.sentence]),
            kind=THEME if candidate.is_subject else POINT,
            is_new=bool(self._settings.key_points),
        )

    def _embed(self, candidates: Sequence[Candidate]) -> NDArray[np.float32]:
        return self._encoder.embed([candidate.encoded_as for candidate in candidates])


def _sides(candidates: Sequence[Candidate], corpus: Corpus) -> NDArray[np.intp]:
    sides = corpus.sides_of([one.encoded_as for one in candidates], [one.sentence for one in candidates])
    return np.where([one.is_subject for one in candidates], NO_SIDE, sides)


def _by_side(candidates: NDArray[np.intp], sentences: NDArray[np.intp]) -> Iterator[tuple[NDArray[np.intp], int]]:
    """Given their sides: each side's candidates and its number of sentences. What has no side goes with the largest."""
    sizes = Counter(sentences[sentences != NO_SIDE].tolist())
    smaller = sorted(sizes, key=lambda side: (-sizes[side], side))[1:]
    yield np.flatnonzero(~np.isin(candidates, smaller)), len(sentences) - sum(sizes[side] for side in smaller)
    for side in smaller:
        yield np.flatnonzero(candidates == side), sizes[side]
