"""The stage that settles a summary's entries: those supplied, and those extracted that earn their place."""

from dataclasses import replace

from kpa.coding.encoder import Encoder
from kpa.coding.fitting import Floats
from kpa.coding.judges import Judge, is_language_model
from kpa.coding.reader import Reader
from kpa.extraction.opposites import Opposer
from kpa.extraction.wording import are_subjects
from kpa.frame.codes import with_codes
from kpa.frame.editing import CodeFrame, Entry, new_heads
from kpa.frame.records import POINT, THEME
from kpa.frame.settings import Settings
from kpa.pipeline.arranging import arrange
from kpa.pipeline.counting import Counting
from kpa.pipeline.extracting import SMALL, Extraction
from kpa.pipeline.relating import Supports
from kpa.pipeline.settling import Settling, only


def extracts(frame: CodeFrame, settings: Settings) -> bool:
    return settings.extend or not frame.entries


def settle_entries(
    frame: CodeFrame, counting: Counting, threshold: float, min_count: int
) -> tuple[list[Entry], list[Floats]]:
    """The entries, numbered and coded and with their heads fitted, and each one's scores."""
    settings, fitter = counting.models.settings, counting.fitter
    entries = supplied_entries(frame, fitter.encoder, counting.models.reader(english=counting.english))
    phrases, answers = [], []
    if extracts(frame, settings):
        extraction = Extraction(fitter.corpus, counting, settings, min_count)
        found = extraction.key_points([entry.point for entry in entries], _opposer(counting), _hearer(counting))
        entries += [Entry(point, new_heads(point)) for point in found]
        phrases, answers = extraction.headings(), extraction.common_answers()
    entries, supports = _arranged(entries, frame, counting)
    settle = Settling(counting, supports, threshold, min_count)
    entries, scores = settle(counting.with_heads(entries), phrases, answers)
    coded = zip(entries, with_codes([entry.point for entry in entries], frame.used_codes), strict=True)
    return [replace(entry, point=point) for entry, point in coded], scores


def supplied_entries(frame: CodeFrame, encoder: Encoder, reader: Reader) -> list[Entry]:
    """Each with a kind. Heads that read another model's embeddings keep their answers, to be fitted again."""
    entries = list(frame.entries)
    if frame.saved and frame.saved.coding.space != encoder.space:
        entries = [
            replace(entry, heads=tuple(replace(head, weights=None) for head in entry.heads), continues=())
            for entry in entries
        ]
    if unknown := [entry.point for entry in entries if not entry.point.kind]:
        subjects = are_subjects([point.counted_as for point in unknown], reader)
        for point, is_subject in zip(unknown, subjects, strict=True):
            entries[point.id] = replace(entries[point.id], point=replace(point, kind=THEME if is_subject else POINT))
    return entries


def _opposer(counting: Counting) -> Opposer | None:
    """Sides keep opposites apart already, and only a judge can count them apart."""
    if counting.fitter.corpus.side_names or not counting.fitter.has_judge:
        return None
    scorer = counting.scorer.text
    return Opposer(scorer, counting.models.verifier(english=counting.english)) if scorer else None


def _hearer(counting: Counting) -> Judge | None:
    """The judge that helps to choose the points of a small file."""
    if len(counting.fitter.corpus.texts) > SMALL or not counting.fitter.has_judge:
        return None
    judge = counting.judge
    return counting.models.verifier(english=counting.english) if is_language_model(judge) else judge


def _arranged(entries: list[Entry], frame: CodeFrame, counting: Counting) -> tuple[list[Entry], Supports | None]:
    """The entries in their tree, numbered anew. An extracted one has a head for each of its equivalents too."""
    settings, points = counting.models.settings, [entry.point for entry in entries]
    keeps_tree = settings.flat or frame.saved is not None or any(point.parent_id is not None for point in points)
    if len(points) <= (len(frame.entries) if keeps_tree else 1):
        return entries, None
    supports = counting.scorer(points, counting.fitter)
    placed = only(entries, arrange(supports, settings.builder, keeps_tree=keeps_tree))
    found = [
        replace(entry.point, parent_id=None) if settings.flat else entry.point for entry in placed[len(frame.entries) :]
    ]
    return placed[: len(frame.entries)] + [Entry(point, new_heads(point)) for point in found], supports
