"""Summaries with scores set by hand, which need no model."""

from dataclasses import replace

from kpa.frame.records import THEME, KeyPoint, Match, ModelRecord, Skipped, Span, Wave
from kpa.frame.result import counted
from kpa.frame.settings import Settings
from kpa.summary.summary import Summary

MODEL = ModelRecord("handmade", "fp32", {"loose": 0.3, "normal": 0.5, "strict": 0.8}, calibrated=True)
MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"


def summary_of(rows, key_points, columns=None, /, **settings):
    """Each row maps its sentences to their scores by key point. A row with no sentences is skipped."""
    texts = tuple(" ".join(row) for row in rows)
    sentences, pairs = [], []
    for number, row in enumerate(rows):
        for sentence, scores in row.items():
            start = texts[number].index(sentence)
            span = (number, start, start + len(sentence))
            sentences.append(Span(*span))
            pairs += [Match(key_point, *span, score) for key_point, score in scores.items()]
    summary = Summary(
        texts=texts,
        columns=columns or {},
        sentences=tuple(sentences),
        key_points=tuple(replace(point, code=point.code or f"K{point.id + 1}") for point in key_points),
        matches=tuple(pairs),
        near_misses=(),
        skipped=tuple(Skipped(number, "empty") for number, row in enumerate(rows) if not row),
        threshold=MODEL.thresholds["normal"],
        model=MODEL,
        settings=Settings(**settings),
    )
    return counted(summary)


def town(**settings):
    """Seven rows: four matched, one near miss, one unmatched and one skipped."""
    key_points = [
        KeyPoint(0, "The parks are lovely", side="positive", source_row=3),
        KeyPoint(1, "Traffic is bad", ("Too many cars",), side="negative", source_row=0),
        KeyPoint(2, "The lights are slow", side="negative", parent_id=1, source_row=1),
    ]
    rows = [
        {"Traffic is bad.": {1: 0.99}, "Too many cars.": {1: 0.9}},
        {"Hello 🚗🚗.": {}, "The lights are slow.": {1: 0.6, 2: 0.95}},
        {"Red lights last forever.": {2: 0.7, 0: 0.1}},
        {"The parks are lovely.": {0: 0.85}},
        {"=1+1": {0: 0.4}},
        {MARKUP: {}},
        {},
    ]
    columns = {
        "id": ["007", "-1", "3", "4", "5", "6", "7"],
        "year": ["2024", "2024", "2025", "2025", "2025", "2025", "2025"],
        "weight": ["3", "1", "1", "1", "1", "1", "50"],
        "email": ["someone@example.org"] * 7,
    }
    return summary_of(rows, key_points, columns, **settings)


def hotel(**settings):
    """Ten comments: a theme with both sides, a theme with one, and a root that is a complaint."""
    key_points = [
        KeyPoint(0, "Rooms", kind=THEME),
        KeyPoint(1, "The rooms are clean", side="positive", parent_id=0),
        KeyPoint(2, "The rooms are small", side="negative", parent_id=0),
        KeyPoint(3, "The bathroom is tiny", side="negative", parent_id=2),
        KeyPoint(4, "Staff", kind=THEME),
        KeyPoint(5, "The staff are kind", side="positive", parent_id=4),
        KeyPoint(6, "Too expensive", side="negative"),
    ]
    matched = [[1], [1, 5], [1, 2], [1], [2, 3], [3], [0], [6], [6, 5], [6]]
    rows = [{"text": dict.fromkeys(ids, 0.9)} for ids in matched]
    return summary_of(rows, key_points, {"year": ["2024"] * 4 + ["2025"] * 6}, **settings)


def second_wave():
    """Two waves of 100 comments: a theme that rose, with an old point and a new one under it, and a point that fell."""
    key_points = [
        KeyPoint(0, "Parking", kind=THEME, description="Anything about parking"),
        KeyPoint(1, "Parking is dear", parent_id=0),
        KeyPoint(2, "The machines are broken", parent_id=0, is_new=True),
        KeyPoint(3, "Buses are late"),
    ]
    points = [0] * 30 + [1] * 10 + [2] * 10 + [3] * 5
    rows = [{"text": {point: 0.9}} for point in points] + [{"text": {}}] * 45
    earlier = {"K1": tuple(range(7)), "K2": tuple(range(5, 10)), "K4": tuple(range(50, 80))}
    return replace(summary_of(rows, key_points), earlier_wave=Wave(earlier, (1.0,) * 100, MODEL.thresholds["normal"]))
