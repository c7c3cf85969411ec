"""What the release stored opens whole, and gives the values that it gave then."""

from pathlib import Path

import pytest

import kpa
from tests.released import observe

EXPECTED = Path(__file__).parent / "expected"
TABLES = ("key_points", "matches", "unmatched", "comparison")


def assert_holds(found, stored, where):
    """`found`, plain data or records, has all that `stored` has. It may have further fields."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(found[name] if isinstance(found, dict) else getattr(found, name), value, f"{where}.{name}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), where
        for place, value in enumerate(stored):
            assert_holds(found[place], value, f"{where}[{place}]")
    else:
        assert found == stored, where


def stored_summary():
    stored = observe.read_json("summary/summary.json")
    assert stored.pop("format_version") == 1
    return stored


@pytest.mark.parametrize("path", ["summary", "summary/summary.json"])
def test_the_summary_opens_whole(path):
    assert_holds(kpa.Summary.load(path), stored_summary(), "summary")


def test_saving_it_again_loses_nothing(tmp_path):
    kpa.Summary.load("summary").save(tmp_path / "out")
    assert_holds(observe.read_json(tmp_path / "out/summary.json"), stored_summary(), "summary.json")
    assert_holds(kpa.Summary.load(tmp_path / "out"), stored_summary(), "summary")


@pytest.mark.parametrize("table", TABLES)
def test_its_tables_have_the_same_cells(table, tmp_path):
    summary, stored = kpa.Summary.load("summary"), observe.rows(f"summary/{table}.csv")
    summary.save(tmp_path / "out")
    for found, row in zip(observe.rows(tmp_path / f"out/{table}.csv"), stored, strict=True):
        for column, text in row.items():
            assert found[column] == text or float(found[column]) == pytest.approx(float(text)), column
    frame = getattr(summary, f"{table}_frame")()
    assert len(frame) == len(stored) and set(frame.columns) >= stored[0].keys()


@pytest.mark.parametrize("strictness", ["loose", "strict"])
def test_it_is_rethresholded_to_the_same_counts(strictness):
    expected = observe.read_json(EXPECTED / "rethresholded.json")[strictness]
    assert_holds(kpa.Summary.load("summary").rethreshold(strictness), expected, strictness)


def test_its_key_points_file_is_read_with_parents_and_sides():
    options = {"text_column": "comment", "model": "bi", "precision": "fp32", "scorer": "bininc", "progress": False}
    summary = kpa.summarize("data/comments.csv", key_points="summary/key_points.csv", judge="none", **options)

    def tree(points):
        return {p.text: (p.side, None if p.parent_id is None else points[p.parent_id].text) for p in points}

    assert tree(summary.key_points) == tree(kpa.Summary.load("summary").key_points)


@pytest.mark.parametrize("folder", ["bi", "bi/adapter", "cross"])
def test_a_matcher_gives_the_same_scores(folder):
    found = observe.matcher_scores(folder)
    for name, expected in observe.read_json(EXPECTED / "matchers.json")[folder].items():
        assert found[name] == pytest.approx(expected, abs=1e-4), name


@pytest.mark.parametrize("folder", ["kph", "kph/adapter"])
def test_a_scorer_gives_the_same_scores(folder, tmp_path):
    found = observe.scorer_scores(folder, tmp_path / "out")
    for name, expected in observe.read_json(EXPECTED / "scorers.json")[folder].items():
        assert found[name] == pytest.approx(expected, abs=1e-5), name


@pytest.mark.parametrize(("folder", "kind"), [("bi", "BiEncoder"), ("cross", "CrossEncoder")])
def test_auto_model_loads_every_weight(folder, kind):
    from transformers import AutoModel

    import kpa.matching.models

    model, report = AutoModel.from_pretrained(folder, output_loading_info=True)
    assert isinstance(model, getattr(kpa.matching.models, kind))
    assert not any(report.values()), report
