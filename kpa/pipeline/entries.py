"""The stage that settles a summary's entries: those supplied, and those extracted that earn their place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kpa.coding.encoder import Encoder
from kpa.extraction.wording import point_probe
from kpa.frame.codes import with_codes
from kpa.frame.editing import CodeFrame, Entry, new_heads
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.settings import Settings
from kpa.pipeline.arranging import arrange, keep, matcher_scores
from kpa.pipeline.counting import Counting, Floats
from kpa.pipeline.extracting import extract, most_key_points

# A point that extends a frame needs this many comments that the frame's points lack, and this share of its own.
LEAST_NEW, LEAST_NEW_SHARE = 3, 0.5


def extracts(frame: CodeFrame, settings: Settings) -> bool:
    return settings.extend or not frame.entries


def settle_entries(
    frame: CodeFrame, counting: Counting, threshold: float, min_count: int, *, english: bool
) -> tuple[list[Entry], list[Floats]]:
    """The entries, numbered and coded and with their heads fitted, and each one's scores."""
    settings, fitter = counting.models.settings, counting.fitter
    supplied = supplied_entries(frame, fitter.encoder)
    points = [entry.point for entry in supplied]
    if extracts(frame, settings):
        points += extract(fitter.corpus, points, fitter.encoder, fitter.scale, settings, min_count)
    keeps_tree = settings.flat or frame.saved is not None or any(point.parent_id is not None for point in points)
    if len(points) > (len(supplied) if keeps_tree else 1):
        scorer = counting.models.scorer(english=english)
        points = arrange(points, *matcher_scores(points, fitter), scorer, keeps_tree=keeps_tree)
    entries = [replace(entry, point=point) for entry, point in zip(supplied, points, strict=False)]
    entries = counting.with_heads(entries + [_extracted(point, settings) for point in points[len(supplied) :]])
    while True:  # once more after any are dropped, since a count depends only on the rivals that stay
        settled = [counting.with_rivals(entry, entries) for entry in entries]
        scores = [counting.scores(entry) for entry in settled]
        matched = [{row for at in np.flatnonzero(own >= threshold) for row in fitter.corpus.rows[at]} for own in scores]
        points = [entry.point for entry in entries]
        kept = _worth_keeping(points, matched, min_count)[: most_key_points(settings)]
        points = keep(points, [points[place].id for place in kept])
        if len(kept) == len(entries):
            coded = zip(settled, with_codes(points, frame.used_codes), strict=True)
            return [replace(entry, point=point) for entry, point in coded], scores
        entries = [replace(entries[place], point=point) for place, point in zip(kept, points, strict=True)]


def supplied_entries(frame: CodeFrame, encoder: Encoder) -> list[Entry]:
    """Each with a kind. Heads that read another model's embeddings keep their answers, to be fitted again."""
    entries = list(frame.entries)
    if frame.saved and frame.saved.coding.space != encoder.space:
        entries = [Entry(entry.point, tuple(replace(head, weights=None) for head in entry.heads)) for entry in entries]
    if unknown := [entry.point for entry in entries if not entry.point.kind]:
        claims = encoder.probe(point_probe)(encoder.embed([point.text for point in unknown])) > 0
        for point, is_claim in zip(unknown, claims, strict=True):
            entries[point.id] = replace(entries[point.id], point=replace(point, kind=POINT if is_claim else THEME))
    return entries


def _extracted(point: KeyPoint, settings: Settings) -> Entry:
    point = replace(point, counted_as=point.text, parent_id=None if settings.flat else point.parent_id)
    return Entry(point, new_heads(point))


def _worth_keeping(points: Sequence[KeyPoint], matched: Sequence[set[int]], min_count: int) -> list[int]:
    """The places of the supplied ones, and of those extracted that are neither rare nor repeats of the frame."""
    kept, said = [], set[int]()
    for place, (point, rows) in enumerate(zip(points, matched, strict=True)):
        if point.is_new:
            is_kept = len(rows) >= min_count and len(rows - said) >= max(LEAST_NEW, LEAST_NEW_SHARE * len(rows))
        else:
            is_kept = point.source_row is None or len(rows) >= min_count
        if is_kept:
            kept.append(place)
            said |= rows if point.kind == POINT else set()
    return kept
