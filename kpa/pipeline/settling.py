"""Counting entries, then dropping, merging and moving them by their counts, until nothing changes."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from kpa.coding.fitting import Floats
from kpa.frame.editing import Entry, new_heads
from kpa.frame.records import POINT, KeyPoint
from kpa.frame.tree import in_tree_order
from kpa.pipeline.arranging import merge
from kpa.pipeline.common_answers import CommonAnswer
from kpa.pipeline.counting import Counting
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.extracting import has_themes, most_key_points
from kpa.pipeline.gathering import gathered, proposals
from kpa.pipeline.parents import large_enough, under_likely_parents, with_sound_parents
from kpa.pipeline.pruning import by_comments_added, idle_themes, worth_keeping
from kpa.pipeline.relating import Supports
from kpa.pipeline.repeats import repeats
from kpa.pipeline.roots import MOST_ROOTS, NOTABLE, with_few_roots

MOST_PROPOSALS = 4  # of broader themes, since each costs the judge's time

Tree = tuple[KeyPoint, ...]


@dataclass(frozen=True)
class Settling:
    counting: Counting
    supports: Supports | None
    threshold: float
    min_count: int

    def __call__(
        self, entries: list[Entry], phrases: Sequence[KeyPoint], answers: Sequence[CommonAnswer]
    ) -> tuple[list[Entry], list[Floats]]:
        """Those that stay, and their scores. Each of the `answers` that none holds is tried as a key point.

        Before a root too many is moved on a guess, one of the `phrases` may gather it. Only a judge's counts can tell.
        """
        tried, may_gather = set[Tree](), bool(phrases) and self.counting.fitter.has_judge
        added = set[str]()
        while True:  # once more after any are dropped, since a count depends only on the rivals that stay
            settled = [self.counting.with_rivals(entry, entries) for entry in entries]
            scores = list(map(self.counting.scores, settled))
            evidence = self._evidence(scores)
            tried.add(points := tuple(entry.point for entry in entries))
            lacking = (answer for answer in answers if not answer.is_held(points, evidence, self.counting.scorer.text))
            if missed := next(lacking, None):
                entries, answers = self._with_answer(entries, evidence, missed), [a for a in answers if a != missed]
                added.add(missed.point.text)
                continue
            pruned = self._pruned(entries, evidence, tried, math.inf if may_gather else MOST_ROOTS)
            if pruned is not entries:
                entries = pruned
            elif may_gather and sum(point.parent_id is None for point in points) > MOST_ROOTS:
                entries, may_gather = self._with_broader_themes(entries, scores, evidence, phrases), False
            elif len(entries) > (most := most_key_points(self.counting.models.settings)):
                ordered = by_comments_added(points, evidence, added, is_themed=self._is_themed)
                entries = _first(only(entries, ordered), most)
            else:
                return settled, scores

    @property
    def _is_themed(self) -> bool:
        return has_themes(self.counting.models.settings, self.counting.fitter.corpus)

    def _pruned(self, entries: list[Entry], evidence: Evidence, tried: set[Tree], most_roots: float) -> list[Entry]:
        """What the first step that changes anything leaves, or else the `entries` themselves.

        A move changes rivals and so counts, which may call for its undoing. None leads back to a tree that was `tried`.
        """
        points, settings, is_themed = [one.point for one in entries], self.counting.models.settings, self._is_themed
        current = self.supports.among(points) if self.supports and is_themed else None
        if current and (takers := repeats(points, evidence, self.counting.scorer.text, has_topic=bool(settings.topic))):
            return _merged(entries, takers)
        idle = idle_themes(points, evidence, self.min_count) if is_themed else set()
        kept = worth_keeping(points, evidence, self.counting.fitter.corpus.rows, self.min_count)
        staying = [points[id] for id in kept if id not in idle]
        if staying == points and tuple(moved := with_sound_parents(points, evidence)) not in tried:
            staying = moved
        if current and staying == points:
            staying = self._placed(current, evidence, tried, most_roots)
        return entries if staying == points else only(entries, staying)

    def _placed(self, supports: Supports, evidence: Evidence, tried: set[Tree], most_roots: float) -> list[KeyPoint]:
        """Each under its likeliest parent. If that tree was `tried`, the present one only loses any roots too many."""
        points, comments = supports.key_points, len(set().union(*self.counting.fitter.corpus.rows))
        chances = self.counting.scorer.parent_chances(supports, evidence.inclusion) * large_enough(points, evidence)
        likely = under_likely_parents(points, chances, evidence, NOTABLE * comments)
        anew = with_few_roots(likely, chances, evidence, comments, most_roots)
        return with_few_roots(points, chances, evidence, comments, most_roots) if tuple(anew) in tried else anew

    def _with_answer(self, entries: list[Entry], evidence: Evidence, answer: CommonAnswer) -> list[Entry]:
        """Where room is short, it changes places with the smallest extracted one of its side, if that is smaller."""
        added, most = replace(answer.point, id=len(entries)), most_key_points(self.counting.models.settings)
        points, sizes = [*(entry.point for entry in entries), added], [*evidence.sizes, answer.comments]
        if added.id >= most:
            rivals = (point.id for point in points[:most] if point.source_row is not None and point.side == added.side)
            smallest = min([added.id, *rivals], key=sizes.__getitem__)
            points[smallest], points[-1] = added, points[smallest]
        return only([*entries, *self.counting.with_heads([Entry(added, new_heads(added))])], points)

    def _with_broader_themes(
        self, entries: list[Entry], scores: list[Floats], evidence: Evidence, phrases: Sequence[KeyPoint]
    ) -> list[Entry]:
        """Any such come first, so that they take the room of points."""
        if (scorer := self.counting.scorer.text) is None:
            return entries
        counting, grown, encoder = self.counting, entries, self.counting.fitter.encoder
        found = proposals([one.point for one in entries], evidence, phrases, encoder, scorer)
        proposed = dict(islice(found, MOST_PROPOSALS))
        judged = counting.with_heads([Entry(phrase, new_heads(phrase)) for phrase in proposed])
        for theme, roots in zip(judged, proposed.values(), strict=True):
            loose = {id for id in roots if grown[id].point.parent_id is None}
            trial = _with_theme(grown, theme, loose)
            trial_scores = [*scores, counting.scores(counting.with_rivals(trial[-1], trial))]
            if inside := gathered([one.point for one in trial], self._evidence(trial_scores), loose, scorer):
                grown, scores = _with_theme(grown, theme, inside), trial_scores
        return only(grown, [one.point for one in grown[len(entries) :] + grown[: len(entries)]])

    def _evidence(self, scores: Sequence[Floats]) -> Evidence:
        return Evidence.of(self.counting.fitter.corpus, scores, self.threshold)


def only(entries: Sequence[Entry], staying: Sequence[KeyPoint]) -> list[Entry]:
    """The entries with the ids of `staying`, which replace their points, numbered anew."""
    points = {point.id: point for point in (*(entry.point for entry in entries), *staying)}
    new_ids = {point.id: place for place, point in enumerate(staying)}

    def renumbered(point: KeyPoint) -> KeyPoint:
        above = point.parent_id
        while above is not None and above not in new_ids:
            above = points[above].parent_id
        return replace(point, id=new_ids[point.id], parent_id=None if above is None else new_ids[above])

    return [replace(entries[point.id], point=renumbered(point)) for point in staying]


def _with_theme(entries: Sequence[Entry], theme: Entry, roots: Collection[int]) -> list[Entry]:
    """With the `theme` last, and those `roots` under it."""
    id = len(entries)
    moved = (replace(one, point=replace(one.point, parent_id=id)) if one.point.id in roots else one for one in entries)
    return [*moved, replace(theme, point=replace(theme.point, id=id))]


def _first(entries: Sequence[Entry], most: int) -> list[Entry]:
    """A point beyond the first `most` is merged into any extracted point above it."""
    points = [entry.point for entry in entries]
    extracted = {point.id for point in points if point.kind == POINT and point.source_row is not None}
    surplus = (point for point in reversed(in_tree_order(points)) if point.id >= most)
    joined = _merged(entries, {one.id: one.parent_id for one in surplus if one.parent_id in extracted})
    return only(joined, [entry.point for entry in joined[:most]])


def _merged(entries: Sequence[Entry], takers: Mapping[int, int]) -> list[Entry]:
    """In their order, each key of `takers` goes, and the entry that it maps to gains its wordings and heads."""
    points, heads = [entry.point for entry in entries], [entry.heads for entry in entries]
    for gone, kept in takers.items():
        points = merge(points, gone, kept)
        heads[kept] += heads[gone]
    joined = [replace(entry, point=points[id], heads=heads[id]) for id, entry in enumerate(entries)]
    return only(joined, [point for point in points if point.id not in takers])
