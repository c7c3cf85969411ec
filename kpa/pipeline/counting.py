"""The stage that gives each entry its heads, and scores every sentence with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
from scipy.special import expit

from kpa.coding.fitting import Fitter, Floats
from kpa.coding.heads import ANALYST, EXAMPLE, Head
from kpa.coding.judges import Judge, mark_of
from kpa.coding.rivalry import Rivalry, Sided, awaits_rivals
from kpa.coding.sides import NO_SIDE, are_opposed
from kpa.coding.teaching import taught
from kpa.frame.editing import Entry
from kpa.frame.records import THEME, Match, Span, is_extracted
from kpa.frame.tree import subtrees
from kpa.matching.matcher import CrossMatcher
from kpa.pipeline.models import Models
from kpa.pipeline.relating import KeyPointScorer
from kpa.text.language import ENGLISH

# A head's scores are probabilities, whatever the matcher.
THRESHOLDS = {"loose": 0.3, "normal": 0.5, "strict": 0.7}
# The logits that a sentence loses for a complaint if it surely makes none, and so for praise. A judge takes a plain
# fact on the subject for either.
SIDE_DOUBT = 3.0
WITHOUT_SIDE = 1.0  # what one with no side loses instead, if the head was judged with no allowance for that


@dataclass(frozen=True)
class Counting:
    """Without a judge, a new head is the matcher alone, and a cross-encoder reads every pair itself."""

    fitter: Fitter
    models: Models
    language: str  # the comments' main one
    multilingual: bool  # whether many are in another than English
    _rivalled: dict[tuple[object, ...], Head] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def english(self) -> bool:
        return self.language == ENGLISH

    @property
    def scorer(self) -> KeyPointScorer:
        return self.models.scorer(english=self.english)

    @property
    def judge(self) -> Judge:
        return self.models.judge(self.fitter.scale, english=self.english, multilingual=self.multilingual)

    def with_heads(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries with every head fitted. One that is judged and fitted already is left alone."""
        heads = [head for entry in entries for head in entry.heads]
        self.models.encoder.embed([head.text for head in heads if head.weights is None or self._needs_judge(head)])
        # More questions count a frame better, but find no better tree, where there are also far more wordings to ask.
        judged = self._judged([entry for entry in entries if is_extracted(entry.point)], thorough=False)
        judged |= self._judged([entry for entry in entries if not is_extracted(entry.point)], thorough=True)

        def ready(entry: Entry) -> Entry:
            heads = (judged.get((head, entry.side_of(head)), head) for head in entry.heads)
            fitted = tuple(map(self._fitted, heads))
            return entry if fitted == entry.heads else replace(entry, heads=fitted, continues=())

        return list(map(ready, entries))

    def with_rivals(self, entry: Entry, entries: Sequence[Entry]) -> Entry:
        """The entry with any newly judged heads fitted again, against the other `entries` of its side.

        Those under it are no rivals, since it has their comments too. An extracted theme has only themes for
        rivals, since a comment that makes some point is still on its subject. Themes keep a bare mention of their
        subject from counting as a point, which an extracted point with a side has no need of.
        """
        if not any(map(awaits_rivals, entry.heads)):
            return entry
        point, own = entry.point, subtrees([other.point for other in entries])[entry.point.id]
        keeps_to_kind = is_extracted(point) and (point.kind == THEME or point.side is not None)
        rivals = [
            (head, other.side_of(head))
            for other in entries
            if other.point.id not in own and (other.point.kind == point.kind or not keeps_to_kind)
            for head in other.heads
            if not are_opposed(point.side, other.side_of(head))
        ]
        return Entry(point, tuple(self._among(head, entry, rivals) for head in entry.heads))

    def scores(self, entry: Entry) -> Floats:
        """Each sentence's probability, by the entry's best head. A head matches only its own side."""
        corpus, matcher = self.fitter.corpus, self.models.matcher
        is_taught = any(answer.by == ANALYST for head in entry.heads for answer in head.answers)
        if isinstance(matcher, CrossMatcher) and not (self.fitter.has_judge or is_taught):
            scores = np.array([self._read_whole(head.text) for head in entry.heads])
        else:
            scores = expit([self._logits(head, entry.side_of(head)) for head in entry.heads])
        on_side = [corpus.on_side(entry.side_of(head)) for head in entry.heads]
        return np.where(on_side, scores, 0).max(axis=0).round(6)

    def _logits(self, head: Head, side: str | None) -> Floats:
        assert head.weights is not None
        logits, corpus = self.fitter.logits(head.weights), self.fitter.corpus
        if not corpus.reads(side):
            return logits - head.allowance
        if head.allowance:
            return logits - SIDE_DOUBT * corpus.doubt(side)
        return logits - WITHOUT_SIDE * (corpus.sides == NO_SIDE) if self.english and head.judged_answers else logits

    @cached_property
    def _read_whole(self) -> Callable[[str], Floats]:
        """A cross-encoder's scores for a wording. They are remembered, since settling asks for them in every pass."""
        matcher, texts, topic = self.models.matcher, self.fitter.corpus.texts, self.models.settings.topic
        return cache(lambda wording: matcher.score(texts, [wording], topic)[:, 0])

    @cached_property
    def _rivalry(self) -> Rivalry:
        return Rivalry(self.fitter)

    def _judged(self, entries: Sequence[Entry], *, thorough: bool) -> dict[Sided, Head]:
        """What becomes of each of their heads that needs the judge."""
        pairs = dict.fromkeys((head, entry.side_of(head)) for entry in entries for head in entry.heads)
        if not (new := [(head, side) for head, side in pairs if self._needs_judge(head)]):
            return {}
        heads, sides = [_unjudged(head) for head, _ in new], [side for _, side in new]
        done = taught(heads, sides, self.fitter, self.judge, thorough=thorough, progress=self.models.progress)
        return dict(zip(new, done, strict=True))

    def _among(self, head: Head, entry: Entry, rivals: Sequence[Sided]) -> Head:
        """It is remembered, since a move in the tree changes the rivals of only a few."""
        side, is_theme, is_supplied = entry.side_of(head), entry.point.kind == THEME, not is_extracted(entry.point)
        if (key := (head, side, is_theme, is_supplied, *rivals)) not in self._rivalled:
            among = partial(self._rivalry.among, is_theme=is_theme, is_supplied=is_supplied)
            self._rivalled[key] = self._fitted(among(head, side, rivals) if awaits_rivals(head) else head)
        return self._rivalled[key]

    def _fitted(self, head: Head) -> Head:
        return head if head.weights else replace(head, weights=self.fitter.fit(head))

    def _needs_judge(self, head: Head) -> bool:
        """A judge that the user names replaces another's answers; the automatic one never does."""
        name = mark_of(self.models.settings.judge)
        return self.fitter.has_judge and not any(name in ("auto", answer.by) for answer in head.judged_answers)


def scored_pairs(
    scores: Sequence[Floats], places: Sequence[Sequence[int]], sentences: Sequence[Span], lowest: float
) -> tuple[Match, ...]:
    """The pairs from `lowest` up, and each sentence's best, for `counted` to sort out.

    `scores` has a row for each key point, and `places` gives the sentences that each column stands for.
    """
    table = np.reshape(scores, (len(scores), len(places)))
    wanted = table >= lowest
    if len(table):
        wanted[table.argmax(axis=0), np.arange(len(places))] = True
    spans = ((id, text, sentences[at]) for id, text in np.argwhere(wanted).tolist() for at in places[text])
    return tuple(Match(id, span.row, span.start, span.end, float(table[id, text])) for id, text, span in spans)


def _unjudged(head: Head) -> Head:
    answers = tuple(answer for answer in head.answers if answer.by in (ANALYST, EXAMPLE))
    return replace(head, answers=answers, weights=None, allowance=0.0)
