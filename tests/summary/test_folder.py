import json
from dataclasses import replace

import numpy as np
import pytest

from kpa.errors import KpaError
from kpa.frame.records import KeyPoint
from kpa.report import page as report
from kpa.summary.split import folder_names, save_split
from kpa.summary.summary import Summary
from kpa.tables.reading import read_table
from tests.handmade import summary_of, town

FILES = {"summary.json", "key_points.csv", "matches.csv", "unmatched.csv", "coded.csv", "summary.xlsx", "report.html"}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def save_edited(folder, edit):
    town().save(folder)
    document = json.loads((folder / "summary.json").read_bytes())
    edit(document)
    (folder / "summary.json").write_text(json.dumps(document))


@pytest.mark.parametrize(
    "summary",
    [
        replace(town(compare_by="year", weight_column="weight", key_points=("a",)), notes=("Take care.",)),
        summary_of([{"half an emoji \ud83d": {0: np.float32(0.7)}}], [KeyPoint(0, "a")]),
        summary_of([{"a": {}}], [], {"year": ["2024"]}, compare_by="year"),
        summary_of([{}], [KeyPoint(0, "a")], {"year": ["2024"]}, compare_by="year"),
    ],
    ids=["every option", "odd values", "no key points", "no comments"],
)
def test_a_saved_summary_loads_equal(tmp_path, summary):
    summary.save(tmp_path)
    assert Summary.load(tmp_path) == Summary.load(tmp_path / "summary.json") == summary


def test_loading_warns_of_an_edited_sheet(tmp_path, caplog):
    town().save(tmp_path)
    Summary.load(tmp_path)
    assert not caplog.text
    (tmp_path / "key_points.csv").write_text("text\nMine\n")
    Summary.load(tmp_path)
    assert "key_points.csv are left out" in caplog.text


def test_the_json_has_the_documented_fields(tmp_path):
    town().save(tmp_path)
    document = json.loads((tmp_path / "summary.json").read_bytes())
    assert document["format_version"] == 2
    assert document["counts"]["matched_comments"] == 4
    assert document["matches"][0] == {"key_point_id": 0, "row": 3, "start": 0, "end": 21, "score": 0.85}
    assert document["skipped"] == [{"row": 6, "reason": "empty"}]


def test_ids_come_through_and_formulas_stay_text(tmp_path):
    town().save(tmp_path)
    assert set(read_table(tmp_path / "matches.csv").columns["id"]) == {"007", "-1", "3", "4"}
    assert read_table(tmp_path / "unmatched.csv").columns["text"][0] == "'=1+1"
    assert read_table(tmp_path / "key_points.csv", text_column="text").columns["text"][0] == "Traffic is bad"


def test_a_comparison_or_export_does_not_outlive_its_summary(tmp_path):
    town(compare_by="year", export="sav").save(tmp_path)
    assert set(files_in(tmp_path)) == FILES | {"comparison.csv", "coded.sav"}
    town().save(tmp_path)
    assert set(files_in(tmp_path)) == FILES


def test_a_full_disk_leaves_earlier_output_whole(tmp_path, monkeypatch):
    def fail(*arguments):
        raise OSError("No space left on device")

    town(compare_by="year").save(tmp_path)
    before = files_in(tmp_path)
    monkeypatch.setattr(report, "render", fail)
    with pytest.raises(OSError):
        town().rethreshold("strict").save(tmp_path)
    assert files_in(tmp_path) == before


def test_settings_that_another_release_added_or_lacked_are_tolerated(tmp_path):
    save_edited(tmp_path, lambda document: document.update(settings={"novel": 1}, extra=2))
    assert Summary.load(tmp_path) == town()


DAMAGE = {
    "Upgrade kpa": lambda document: document.update(format_version=3),
    "missing required field `texts`": lambda document: document.pop("texts"),
    r"got `str` - at `\$.key_points\[1\].comments": lambda document: document["key_points"][1].update(comments="2"),
    r"got `null` - at `\$.model.thresholds": lambda document: document["model"]["thresholds"].update(strict=None),
    "share a code": lambda document: document["key_points"][1].update(code="K1"),
    "not a tree": lambda document: document["key_points"][1].update(parent_id=2),
    "no key point": lambda document: document["matches"][0].update(key_point_id=9),
    "outside the texts": lambda document: document["matches"][0].update(end=999),
    "not text for every row": lambda document: document["columns"]["id"].pop(),
    "doubts are not one for each": lambda document: document.update(sentence_doubts=[[0.5, 0.5]]),
    "doubt is no chance": lambda document: document.update(
        sentence_sides=[None] * len(document["sentences"]), sentence_doubts=[[0.5, 2]] * len(document["sentences"])
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_newer_or_damaged_summary_is_refused(tmp_path, cause):
    save_edited(tmp_path, DAMAGE[cause])
    with pytest.raises(KpaError, match=cause):
        Summary.load(tmp_path)


def test_a_missing_or_cut_off_summary_is_refused(tmp_path):
    with pytest.raises(KpaError, match="no saved summary"):
        Summary.load(tmp_path)
    (tmp_path / "summary.json").write_text('{"format_version": 1, "cou')
    with pytest.raises(KpaError, match="damaged"):
        Summary.load(tmp_path)


def test_a_split_has_a_folder_for_each_value_and_an_index(tmp_path):
    save_split({"Old <Town>": town(compare_by="year")}, "area", tmp_path)
    save_split({"Old <Town>": town(), "": town()}, "area", tmp_path)
    assert set(files_in(tmp_path / "old-town")) == set(files_in(tmp_path / "blank")) == FILES
    index = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert 'href="old-town/report.html"' in index
    assert "Old &lt;Town&gt;" in index


def test_a_part_saved_by_itself_keeps_its_name_and_in_its_place_the_way_back(tmp_path):
    save_split({"Süd": town()}, "area", tmp_path)
    part = Summary.load(tmp_path / "süd").rethreshold("strict")
    for name, has_link in ("süd", True), ("elsewhere", False):
        part.save(tmp_path / name)
        shown = (tmp_path / name / "report.html").read_text(encoding="utf-8")
        assert "area: Süd" in shown and ('href="../index.html"' in shown) == has_link
    town().save(tmp_path / "süd")
    assert 'href="../index.html">← All reports<' in (tmp_path / "süd" / "report.html").read_text(encoding="utf-8")


def test_folder_names_are_safe_short_and_unique():
    names = folder_names(["../up", "A/B", "a b", "CON", "index.html", "東京", "दिल्ली"])
    assert sorted(names.values()) == ["a-b", "a-b-2", "con-2", "index-html", "up", "दिल्ली", "東京"]


def test_a_long_value_keeps_its_end_and_its_name_whatever_the_others():
    east, north = (f"How satisfied are you with the library and why?: {area}" for area in ("East", "North"))
    name = folder_names([north])[north]
    assert name == folder_names([east, north])[north]
    assert "-north-" in name and len(name) <= 40


def test_a_rerun_does_not_take_the_folder_of_another_value(tmp_path):
    save_split({"A+": town()}, "grade", tmp_path)
    save_split({"A": town(), "A+": town()}, "grade", tmp_path)
    assert [Summary.load(tmp_path / name).part.value for name in ("a", "a-2")] == ["A+", "A"]


def test_a_split_leaves_a_summary_that_was_saved_apart_under_a_values_name(tmp_path):
    town(text_column="likes").save(tmp_path / "north")
    town(text_column="Q1").save(tmp_path / "q1")
    before = files_in(tmp_path / "north")
    save_split({"North": town(), "Q1": town()}, "question", tmp_path)
    assert files_in(tmp_path / "north") == before
    assert [Summary.load(tmp_path / name).part.value for name in ("north-2", "q1")] == ["North", "Q1"]


def test_a_part_that_was_counted_again_by_itself_is_still_its_values(tmp_path):
    save_split({"North": town()}, "area", tmp_path)
    town().save(tmp_path / "north")
    assert folder_names(["North"], tmp_path) == {"North": "north"}


def test_the_index_marks_a_question_that_this_run_did_not_count(tmp_path):
    save_split({"Q1": town(), "Q2": town()}, "question", tmp_path)
    save_split({"Q1": town()}, "question", tmp_path, own={"Q1": "q1", "Q2": "q2"})
    _, counted, left = (tmp_path / "index.html").read_text(encoding="utf-8").split("<h2>")
    assert "from an earlier run" not in counted and "from an earlier run" in left and ">Q2<" in left


def test_a_whole_and_a_split_summary_in_one_folder_both_stay_with_a_warning(tmp_path, caplog):
    (tmp_path / "index.html").write_text("My own page")
    town().save(tmp_path)
    assert not caplog.text
    whole = files_in(tmp_path)["summary.json"]
    save_split({"North": town()}, "area", tmp_path)
    assert "earlier, whole summary" in caplog.text and (tmp_path / "summary.json").read_bytes() == whole
    town().save(tmp_path)
    assert "earlier, split run" in caplog.text and (tmp_path / "north" / "report.html").exists()
