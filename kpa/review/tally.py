"""The counts of a frame under review. They are arrays, so that they can follow every answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kpa.coding.fitting import Floats
from kpa.coding.heads import ANALYST, Head
from kpa.estimates.audit_order import AuditOrder
from kpa.estimates.side_counts import SideCount, count_sides
from kpa.frame.editing import CodeFrame, Entry
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result, counted
from kpa.frame.tree import subtrees
from kpa.frame.waves import continued_wave
from kpa.pipeline.comments import saved_comments
from kpa.pipeline.counting import scored_pairs
from kpa.pipeline.deciding import Sentences, audited_scores, overruled, rulings
from kpa.pipeline.entries import supplied_entries
from kpa.pipeline.models import Models
from kpa.pipeline.notes import notes_on
from kpa.pipeline.summarizer import Summarizer
from kpa.summary.count_notes import with_notes_renewed
from kpa.summary.summary import Summary


@dataclass(frozen=True)
class Scored:
    """An entry with its heads fitted, and what they say before any decision overrules them."""

    entry: Entry
    sentences: Floats
    chances: Floats  # of each comment, by its place


@dataclass(frozen=True)
class Count:
    """`draft` has the key points with their counts, and the decisions, but no pairs. The arrays are by id and place."""

    draft: Result
    own: NDArray[np.bool_]
    subtree: NDArray[np.bool_]


class Tally:
    """Scores an entry again only when its heads have changed."""

    def __init__(self, saved: Summary, frame: CodeFrame, order: AuditOrder, *, progress: bool) -> None:
        self.saved, self.order = saved, order
        # A named judge may be on another machine, so a review asks only the automatic one.
        was_judged = any(head.judged_answers for heads in saved.coding.heads.values() for head in heads)
        settings = replace(saved.settings, extend=False, judge="auto" if was_judged else "none")
        self._comments = saved_comments(saved)
        summarizer = Summarizer(Models(settings, saved.embeddings, progress=progress, shared=False), frame)
        self.counting = summarizer.counting(self._comments)
        self.counting.models.progress = False
        self.corpus, self._encoder = self.counting.fitter.corpus, self.counting.fitter.encoder
        self.reader = self.counting.models.reader(english=self.counting.english)
        self._warm_up([head for entry in frame.entries for head in entry.heads])
        self.sentences = Sentences(saved.sentences, self.corpus.places)
        self._scored: dict[str, tuple[tuple[Head, ...], Scored]] = {}
        self._judged: dict[tuple[Head, str | None], Head] = {}
        self._settled: dict[Head, Head] = {}

    def scored(self, entry: Entry, frame: CodeFrame) -> Scored:
        heads, last = self._scored.get(entry.point.code, ((), None))
        if last is None or heads != entry.heads or last.entry.point.side != entry.point.side:
            ready = replace(entry, heads=tuple(self._ready(head, entry.point, frame) for head in entry.heads))
            [fitted] = self.counting.with_heads([ready])
            scores = self.counting.scores(fitted)
            last = Scored(fitted, scores, self.sentences.by_row(scores)[self.order.rows])
            self._scored[entry.point.code] = entry.heads, last
        return last

    def count(self, frame: CodeFrame) -> Count:
        decisions, chances = frame.decisions, [self.scored(entry, frame).chances for entry in frame.entries]
        own = np.array([row >= self.saved.threshold for row in chances])
        for row, said in zip(own, rulings(decisions.final, frame.key_points, self.order), strict=True):
            row[list(said)] = list(said.values())
        subtree = np.array([own[ids].any(axis=0) for ids in subtrees(frame.key_points)])
        points = tuple(
            replace(point, comments=int(own[point.id].sum()), subtree_comments=int(subtree[point.id].sum()))
            for point in self._key_points(frame)
        )
        tested = {point.code: audited_scores(chances[point.id], point.code, decisions, self.order) for point in points}
        decisions = replace(decisions, tested=tested)
        draft = replace(self.saved, key_points=points, matches=(), near_misses=(), nearest=(), decisions=decisions)
        return Count(draft, own, subtree)

    def side_counts(self, frame: CodeFrame, count: Count) -> dict[int | None, list[SideCount]]:
        def on_side(point: KeyPoint, side: str) -> list[int]:
            scored = self.scored(frame.entries[point.id], frame)
            is_on_side = self.corpus.sides == self.corpus.side_index(side)
            said = self.sentences.by_row(scored.sentences * is_on_side)[self.order.rows]
            least = np.minimum(self.saved.threshold, scored.chances)  # a yes counts by its best sentence
            return self.order.rows[count.own[point.id] & (said >= least) & (said > 0)].tolist()

        own = [self.order.rows[places].tolist() for places in count.own]
        return count_sides(count.draft.key_points, own, on_side, self.saved)

    def summary(self, frame: CodeFrame) -> Summary:
        """What a rerun with this frame would count, except that a new head keeps the rivals that it first met."""
        saved, scored = self.saved, [self.scored(entry, frame) for entry in frame.entries]
        scores = [one.sentences for one in scored]
        heads = {one.entry.point.code: one.entry.heads for one in scored}
        continued = [entry for entry in frame.entries if entry.heads == heads[entry.point.code]]
        summary = replace(
            saved,
            key_points=tuple(self._key_points(frame)),
            matches=scored_pairs(scores, self.corpus.places, saved.sentences, saved.lowest_score),
            near_misses=(),
            nearest=(),
            sentence_sides=self.corpus.sentence_sides(),
            sentence_doubts=self.corpus.sentence_doubts(),
            coding=replace(saved.coding, heads=heads, space=self._encoder.space, used_codes=frame.used_codes),
            earlier_wave=continued_wave(saved.earlier_wave, continued),
            embeddings=self.counting.models.embeddings(self.corpus.texts),
        )
        summary = overruled(counted(summary), frame.decisions, scores, self.sentences)
        return with_notes_renewed(summary, saved, self._notes)

    def _warm_up(self, heads: list[Head]) -> None:
        """What refitting will need, so that the analyst doesn't wait for it after an answer."""
        answered = (text for head in heads for answer in head.answers for text in answer.sentences or [answer.text])
        self._encoder.embed([*(head.text for head in heads), *answered])
        _ = self.corpus.holders

    def _ready(self, head: Head, point: KeyPoint, frame: CodeFrame) -> Head:
        """A new head is judged once, however often the analyst answers for it afterwards."""
        if self.counting.fitter.has_judge and not head.judged_answers:
            entries = supplied_entries(frame, self._encoder, self.reader)
            point = replace(point, kind=entries[point.id].point.kind)
            answers, judged = tuple(a for a in head.answers if a.by == ANALYST), self._judged_alone(head, point)
            if judged not in self._settled:
                rivals = [
                    replace(entry, heads=tuple(self._judged_alone(own, entry.point) for own in entry.heads))
                    for entry in entries
                ]
                [self._settled[judged]] = self.counting.with_rivals(Entry(point, (judged,)), rivals).heads
            return replace(settled := self._settled[judged], answers=settled.answers + answers, weights=None)
        return head if self.saved.coding.space == self._encoder.space else replace(head, weights=None)

    def _judged_alone(self, head: Head, point: KeyPoint) -> Head:
        """A new head with the judge's answers and not the analyst's, before it meets its rivals."""
        if head.judged_answers:
            return head
        bare = replace(head, answers=tuple(a for a in head.answers if a.by != ANALYST), weights=None)
        if (bare, point.side) not in self._judged:
            [self._judged[bare, point.side]] = self.counting.with_heads([Entry(point, (bare,))])[0].heads
        return self._judged[bare, point.side]

    def _key_points(self, frame: CodeFrame) -> list[KeyPoint]:
        """Each with a kind. Unlike a rerun, a review keeps where an extracted one came from."""
        saved = {point.code: point for point in self.saved.key_points}
        points = [entry.point for entry in supplied_entries(frame, self._encoder, self.reader)]
        return [
            replace(point, source_row=was.source_row if was.text == point.text else None, is_new=was.is_new)
            for point in points
            for was in [saved.get(point.code, point)]
        ]

    def _notes(self, summary: Result) -> Iterator[str]:
        return notes_on(summary, self.saved, self._comments, self.counting)
