"""The stage that settles a summary's entries: those supplied, and those extracted that earn their place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from kpa.coding.encoder import Encoder
from kpa.coding.reader import Reader
from kpa.extraction.opposites import Opposer
from kpa.extraction.topic import Topic
from kpa.extraction.wording import are_subjects
from kpa.frame.codes import with_codes
from kpa.frame.editing import CodeFrame, Entry, new_heads
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.settings import Settings
from kpa.frame.tree import in_tree_order
from kpa.pipeline.arranging import arrange, keep, merge
from kpa.pipeline.counting import Counting, Floats
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.extracting import Extraction, has_themes, most_key_points
from kpa.pipeline.pruning import idle_themes, under_their_own_themes, with_sound_parents, worth_keeping
from kpa.pipeline.relating import Supports
from kpa.pipeline.repeats import repeats
from kpa.pipeline.roots import with_few_roots

Tree = tuple[KeyPoint, ...]


def extracts(frame: CodeFrame, settings: Settings) -> bool:
    return settings.extend or not frame.entries


def settle_entries(
    frame: CodeFrame, counting: Counting, threshold: float, min_count: int
) -> tuple[list[Entry], list[Floats]]:
    """The entries, numbered and coded and with their heads fitted, and each one's scores."""
    settings, fitter = counting.models.settings, counting.fitter
    entries = supplied_entries(frame, fitter.encoder, counting.models.reader(english=counting.english))
    if extracts(frame, settings):
        extraction = Extraction(fitter.corpus, counting, _topic(counting), settings, min_count)
        found = extraction.key_points([entry.point for entry in entries], _opposer(counting))
        entries += [Entry(point, new_heads(point)) for point in found]
    entries, supports = _arranged(entries, frame, counting)
    entries = counting.with_heads(entries)
    tried = set[Tree]()
    while True:  # once more after any are dropped, since a count depends only on the rivals that stay
        settled = [counting.with_rivals(entry, entries) for entry in entries]
        scores = [counting.scores(entry) for entry in settled]
        evidence = Evidence.of(fitter.corpus, scores, threshold)
        tried.add(tuple(entry.point for entry in entries))
        pruned = _pruned(entries, evidence, supports, counting, min_count, tried)
        if pruned is entries:
            coded = zip(settled, with_codes([entry.point for entry in entries], frame.used_codes), strict=True)
            return [replace(entry, point=point) for entry, point in coded], scores
        entries = pruned


def supplied_entries(frame: CodeFrame, encoder: Encoder, reader: Reader) -> list[Entry]:
    """Each with a kind. Heads that read another model's embeddings keep their answers, to be fitted again."""
    entries = list(frame.entries)
    if frame.saved and frame.saved.coding.space != encoder.space:
        entries = [
            replace(entry, heads=tuple(replace(head, weights=None) for head in entry.heads), continues=())
            for entry in entries
        ]
    if unknown := [entry.point for entry in entries if not entry.point.kind]:
        for point, is_subject in zip(unknown, are_subjects([point.text for point in unknown], reader), strict=True):
            entries[point.id] = replace(entries[point.id], point=replace(point, kind=THEME if is_subject else POINT))
    return entries


def _topic(counting: Counting) -> Topic | None:
    encoder = counting.fitter.encoder
    if encoder.topic is None:
        return None
    return Topic(encoder.topic, encoder, counting.models.scorer(english=counting.english).text)


def _opposer(counting: Counting) -> Opposer | None:
    """Sides keep opposites apart already, and only a judge can count them apart."""
    if counting.fitter.corpus.side_names or not counting.fitter.has_judge:
        return None
    scorer = counting.models.scorer(english=counting.english).text
    return Opposer(scorer, counting.models.verifier(english=counting.english)) if scorer else None


def _arranged(entries: list[Entry], frame: CodeFrame, counting: Counting) -> tuple[list[Entry], Supports | None]:
    """The entries in their tree, numbered anew. An extracted one has a head for each of its equivalents too."""
    settings, points = counting.models.settings, [entry.point for entry in entries]
    keeps_tree = settings.flat or frame.saved is not None or any(point.parent_id is not None for point in points)
    if len(points) <= (len(frame.entries) if keeps_tree else 1):
        return entries, None
    supports = counting.models.scorer(english=counting.english)(points, counting.fitter)
    placed = _only(entries, arrange(supports, settings.builder, keeps_tree=keeps_tree))
    found = [
        replace(entry.point, parent_id=None) if settings.flat else entry.point for entry in placed[len(frame.entries) :]
    ]
    return placed[: len(frame.entries)] + [Entry(point, new_heads(point)) for point in found], supports


def _only(entries: Sequence[Entry], staying: Sequence[KeyPoint]) -> list[Entry]:
    """The entries with the ids of `staying`, which replace their points, numbered anew."""
    points = {point.id: point for point in (*(entry.point for entry in entries), *staying)}
    renumbered = keep(list(points.values()), [point.id for point in staying])
    return [replace(entries[old.id], point=new) for old, new in zip(staying, renumbered, strict=True)]


def _pruned(
    entries: list[Entry],
    evidence: Evidence,
    supports: Supports | None,
    counting: Counting,
    min_count: int,
    tried: set[Tree],
) -> list[Entry]:
    """What the first step that changes anything leaves, or else the `entries` themselves.

    A move changes rivals and so counts, which may call for its undoing. No move leads back to a tree that was `tried`.
    """
    points, settings, corpus = [entry.point for entry in entries], counting.models.settings, counting.fitter.corpus
    is_themed, comments = has_themes(settings, corpus), len(set().union(*corpus.rows))
    current = supports.among(points) if supports and is_themed else None
    scorer = partial(counting.models.scorer, english=counting.english)  # not loaded unless it is needed
    if current and (takers := repeats(points, evidence, scorer().text)):
        return _merged(entries, takers)
    idle = idle_themes(points, evidence, min_count, comments) if is_themed else set()
    staying = [points[id] for id in worth_keeping(points, evidence.matched, min_count) if id not in idle]
    if staying == points and tuple(moved := with_sound_parents(points, evidence)) not in tried:
        staying = moved
    if current and staying == points and tuple(moved := under_their_own_themes(points, evidence)) not in tried:
        staying = moved
    if current and staying == points:
        read = partial(scorer().read_closest, counting.fitter.encoder)
        staying = with_few_roots(current, read, evidence, comments)
    if staying != points:
        return _only(entries, staying)
    return _first(entries, most_key_points(settings)) if len(entries) > most_key_points(settings) else entries


def _first(entries: Sequence[Entry], most: int) -> list[Entry]:
    """A point beyond the first `most` is merged into any extracted point above it."""
    points = [entry.point for entry in entries]
    extracted = {point.id for point in points if point.kind == POINT and point.source_row is not None}
    surplus = (point for point in reversed(in_tree_order(points)) if point.id >= most)
    joined = _merged(entries, {one.id: one.parent_id for one in surplus if one.parent_id in extracted})
    return _only(joined, [entry.point for entry in joined[:most]])


def _merged(entries: Sequence[Entry], takers: Mapping[int, int]) -> list[Entry]:
    """In their order, each key of `takers` goes, and the entry that it maps to gains its wordings and heads."""
    points, heads = [entry.point for entry in entries], [entry.heads for entry in entries]
    for gone, kept in takers.items():
        points = merge(points, gone, kept)
        heads[kept] += heads[gone]
    joined = [replace(entry, point=points[id], heads=heads[id]) for id, entry in enumerate(entries)]
    return _only(joined, [point for point in points if point.id not in takers])
