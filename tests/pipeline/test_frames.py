"""A saved frame, edited as an analyst would and counted again."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import kpa
from kpa.coding.judges import MatcherJudge
from kpa.frame.result import own_rows
from kpa.runtime.engines import Engine
from kpa.tables.writing import write_csv

ROOT = Path(__file__).parents[2]
COMMENTS = pd.read_csv(ROOT / "examples" / "library-survey.csv", dtype=str, keep_default_na=False)["comment"].tolist()
GYM = [f"{want} {end}" for want in ("Open a gym", "We need a gym", "Please add a gym") for end in ("here", "now", "!")]


def summarize(comments=COMMENTS, **options):
    return kpa.summarize(comments, progress=False, scorer="bininc", **options)


def rows_by_code(summary):
    return {point.code: rows for point, rows in zip(summary.key_points, own_rows(summary), strict=True)}


def entry(summary, code):
    return next(point for point in summary.key_points if point.code == code)


@pytest.fixture(scope="module")
def first():
    return summarize(max_key_points=6, sides="never")


@pytest.fixture
def out(first, tmp_path):
    first.save(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def no_judging(monkeypatch):
    monkeypatch.setattr(MatcherJudge, "__call__", lambda *_: pytest.fail("the judge was asked"))


def edit(folder, *added, **changes):
    """Each keyword is a code, with its new cells, or None to delete its row."""
    with (folder / "key_points.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | (changes.get(row["code"]) or {}) for row in csv.DictReader(file) if changes.get(row["code"], 1)]
    header = list(dict.fromkeys(name for row in [*rows, *added] for name in row))
    write_csv(folder / "key_points.csv", header, ([row.get(name, "") for name in header] for row in [*rows, *added]))


def test_a_recount_encodes_nothing_and_changes_nothing(first, out, monkeypatch):
    monkeypatch.setattr(Engine, "_run_part", lambda *_: pytest.fail("a text was encoded"))
    again = summarize(key_points=out)
    assert (again.matches, again.near_misses, again.coding.heads) == (
        first.matches,
        first.near_misses,
        first.coding.heads,
    )
    assert again.earlier_wave is None


def test_zeros_that_a_spreadsheet_drops_from_codes_are_put_back(tmp_path):
    book = pd.DataFrame({"code": ["01", "02", "003"], "text": ["Open for longer", "Open on Sundays", "Slow wifi"]})
    summarize(key_points=book, flat=True).save(out := tmp_path / "out")
    review = kpa.Review(out)
    review.decide("003", 0, True)
    taught = review.save()
    edit(out, **{"01": {"code": "1"}, "02": {"code": "2", "merge_into": "1"}, "003": {"code": "3"}})
    again = summarize(key_points=out)
    assert [point.code for point in again.key_points] == ["01", "003"]
    assert rows_by_code(again)["003"] == rows_by_code(taught)["003"] and again.decisions.taught
    assert set(summarize([f"{text}!" for text in COMMENTS], key_points=out).earlier_wave.rows) == {"01", "003"}


def test_swapped_codes_stop_the_run(out):
    edit(out, K1={"code": "K2"}, K2={"code": "K1"})
    with pytest.raises(kpa.KpaError, match=r"had the code K\d, and now has K\d. It would get another entry's counts"):
        summarize(key_points=out)


def test_a_new_code_gets_a_warning_unless_it_would_lose_a_review(first, out, caplog):
    review = kpa.Review(out)
    review.decide("K2", 0, True)
    review.save()
    edit(out, K1={"code": "101"})
    assert entry(summarize(key_points=out), "101").text == entry(first, "K1").text
    assert f"The code of {entry(first, 'K1').text[:40]!r} has changed" in caplog.text
    edit(out, K2={"code": "102", "text": "Renamed too"})
    with pytest.raises(kpa.KpaError, match=r"had the code K2, and now has 102\. Its review would be lost"):
        summarize(key_points=out)
    edit(out, **{"102": {"code": ""}})
    assert not summarize(key_points=out).decisions.taught


def test_a_typed_code_is_found_without_its_zeros(tmp_path, caplog):
    book = pd.DataFrame({"code": ["01", "02", "07"], "text": ["Parking", "Slow wifi", "The internet is slow"]})
    summarize(key_points=book, flat=True).save(out := tmp_path / "out")
    edit(out, **{"02": {"merge_into": "7"}})
    assert [point.code for point in summarize(key_points=out).key_points] == ["01", "07"]
    edit(out, **{"01": {"parent_id": "2"}, "02": {"merge_into": ""}})
    summarize(key_points=out)
    assert "the parent 2 is an id and also a code" in caplog.text


def test_a_sheet_that_stayed_open_during_a_recount_changes_nothing_more(first, out, monkeypatch, caplog):
    renamed = {"text": "Wheelchair access", "description": "Ramps and lifts"}
    added = {"text": "The building is uncomfortable", "counted_as": entry(first, "K2").counted_as}
    edit(out, added, K1={"merge_into": "K4", "notes": "ask IT"}, K4={"merge_into": "K2"}, K3=renamed)
    still_open = (out / "key_points.csv").read_bytes()
    summarize(key_points=out).save(out)
    review = kpa.Review(out)
    for code in "K2", f"K{len(first.key_points) + 1}":
        review.decide(code, 0, True)
    taught = review.save()
    (out / "key_points.csv").write_bytes(still_open)
    monkeypatch.setattr(MatcherJudge, "__call__", lambda *_: pytest.fail("the judge was asked"))
    again = summarize(key_points=out)
    assert (again.key_points, again.decisions.taught) == (taught.key_points, taught.decisions.taught)
    assert again.coding.heads == taught.coding.heads and "counted_as" not in caplog.text


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ({"06": {"merge_into": "8"}}, {}),
        ({"06": {"merge_into": "08", "text": "Cars", "description": "Nowhere to park"}}, {}),
        ({"06": {"merge_into": "08"}}, {"08": {"merge_into": "09"}}),
        ({"06": None}, {"09": {"parent_id": "2"}}),
    ],
)
def test_further_edits_in_a_sheet_that_stayed_open_judge_nothing_again(tmp_path, monkeypatch, earlier, later):
    texts = ["Slow wifi", "Parking is hard", "Too noisy", "Helpful staff", "Open for longer"]
    book = pd.DataFrame({"code": ["05", "06", "07", "08", "09"], "text": texts, "parent": [*[""] * 4, "08"]})
    summarize(key_points=book).save(out := tmp_path / "out")
    edit(out, **earlier)
    still_open = (out / "key_points.csv").read_bytes()
    (counted := summarize(key_points=out)).save(out)
    (out / "key_points.csv").write_bytes(still_open)
    edit(out, **later)
    monkeypatch.setattr(MatcherJudge, "__call__", lambda *_: pytest.fail("the judge was asked"))
    heads = (
        {head for own in one.coding.heads.values() for head in own} for one in (counted, summarize(key_points=out))
    )
    assert next(heads) == next(heads)


def test_a_review_counts_an_added_theme_as_a_recount_does(out):
    edit(out, {"text": "Books"})
    recounted, reviewed = summarize(key_points=out), kpa.Review(out).save()
    assert recounted.key_points[-1].kind == "theme"
    assert rows_by_code(reviewed) == rows_by_code(recounted)


def test_one_of_two_merges_can_be_taken_back_in_a_sheet_that_stayed_open(first, out):
    edit(out, K1={"merge_into": "K2"}, K3={"merge_into": "K2"})
    still_open = (out / "key_points.csv").read_bytes()
    summarize(key_points=out).save(out)
    (out / "key_points.csv").write_bytes(still_open)
    edit(out, K3={"merge_into": ""})
    before = rows_by_code(first)
    assert set(rows_by_code(summarize(key_points=out))["K2"]) == {*before["K1"], *before["K2"]}


def test_labels_that_were_sorted_without_their_codes_stop_the_run(first, out):
    one, two = entry(first, "K1"), entry(first, "K2")
    edit(out, K1={"text": two.text}, K2={"text": one.text})
    with pytest.raises(kpa.KpaError, match="undo any sort of only some columns"):
        summarize(key_points=out)
    edit(out, K2={"text": "A new label"})
    assert entry(summarize(key_points=out), "K1").text == two.text
    edit(out, K2={"text": two.text, "merge_into": "K1"})
    assert entry(summarize(key_points=out), "K1").text == two.text


def test_the_tree_outlasts_a_deleted_column_of_ids_and_new_ids_stop_the_run(tmp_path):
    book = pd.DataFrame({"code": [*"ABC"], "text": ["Parking", "Hours", "Open on Sundays"], "parent": ["", "", "B"]})
    summarize(key_points=book).save(out := tmp_path / "out")
    edit(out, A={"id": "1"}, B={"id": "2"}, C={"id": "3"})
    with pytest.raises(kpa.KpaError, match="'Open on Sundays' would move under 'Parking'"):
        summarize(key_points=out)
    pd.read_csv(out / "key_points.csv", dtype=str).drop(columns="id").to_csv(out / "key_points.csv", index=False)
    assert [point.parent_id for point in summarize(key_points=out).key_points] == [None, None, 1]


def test_a_row_that_is_typed_over_is_counted_by_its_new_text(out):
    edit(out, K1={"code": "NEW", "text": "The toilets are dirty"})
    assert entry(summarize(key_points=out), "NEW").counted_as == "The toilets are dirty"


def test_a_slip_in_counted_as_and_lost_letters_change_no_count(tmp_path, caplog, monkeypatch):
    book = pd.DataFrame({"text": ["Slow wifi", "Łódź room"], "description": ["", "Second floor → left"]})
    (saved := summarize(key_points=book, flat=True)).save(out := tmp_path / "out")
    edit(out, K1={"text": "Slow internet", "counted_as": "Slow internet"})
    sheet = out / "key_points.csv"
    sheet.write_bytes(sheet.read_text(encoding="utf-8-sig").encode("ascii", "replace"))
    monkeypatch.setattr(MatcherJudge, "__call__", lambda *_: pytest.fail("the judge was asked"))
    again = summarize(key_points=out)
    assert rows_by_code(again) == rows_by_code(saved) and entry(again, "K2") == entry(saved, "K2")
    assert "counted_as stays as it was for 'K1'." in caplog.text


def test_a_sheet_or_a_summary_in_place_of_a_folder_gets_the_way_out(first, out):
    with pytest.raises(kpa.KpaError, match=r"is no saved summary\. Name the folder"):
        kpa.Summary.load(out / "key_points.csv")
    with pytest.raises(kpa.KpaError, match="A path is needed here, and not a Summary"):
        kpa.Review(first)


@pytest.mark.parametrize("name", ["", "key_points.csv"])
def test_renaming_changes_no_count(first, out, name, no_judging):
    edit(out, K1={"text": "Something else altogether", "my notes": "ask IT"})
    again = summarize(key_points=out / name)
    assert rows_by_code(again) == rows_by_code(first)
    row = again.key_points_frame().set_index("code").loc["K1"]
    assert (row["text"], row["my notes"]) == ("Something else altogether", "ask IT")


def test_a_renamed_sheet_counts_alike_away_from_its_folder(first, out, tmp_path):
    edit(out, K1={"text": "Something else altogether"})
    again = summarize(key_points=shutil.copy(out / "key_points.csv", tmp_path / "mine.csv"))
    assert rows_by_code(again) == rows_by_code(first)


def test_a_merged_entry_keeps_the_comments_of_its_parts_for_good(first, out, no_judging):
    edit(out, K2={"merge_into": "K1"}, K3={"merge_into": "k2"})
    expected = rows_by_code(first)
    expected["K1"] |= expected.pop("K2") | expected.pop("K3")
    summarize(key_points=out).save(out)
    assert rows_by_code(kpa.Summary.load(out)) == expected
    edit(out, K1={"text": "All three"})
    assert rows_by_code(summarize(key_points=out)) == expected


def test_moving_adding_and_deleting_leave_the_other_counts_alone(first, out):
    edit(out, {"text": "Open a gym"}, K1={"parent_id": 5}, K2={"parent_id": 2}, K3={"parent_id": ""}, K6=None)
    again = summarize(key_points=out)
    assert (entry(again, "K1").parent_id, entry(again, "K2").parent_id) == (None, entry(again, "K3").id)
    assert rows_by_code(again) == {
        code: rows_by_code(first).get(code, set()) for code in ("K1", "K2", "K3", "K4", "K5", "K7")
    }
    assert "Almost no comment matches 'Open a gym'" in again.notes[0]


def test_a_code_is_never_used_again(out):
    edit(out, K6=None)
    summarize(key_points=out).save(out)
    edit(out, K5={"code": ""})
    assert [point.code for point in summarize(key_points=out).key_points] == ["K1", "K2", "K3", "K4", "K7"]


def test_a_new_description_or_example_recounts_only_its_entry(first, out):
    example = next(text for text in COMMENTS if "toilet" in text.lower() and text.count(".") < 2)
    edit(out, K1={"text": "Parking", "description": "Places for cars", "other_wordings": ""}, K2={"examples": example})
    before, after = rows_by_code(first), rows_by_code(summarize(key_points=out))
    assert sum("parking" in COMMENTS[row].lower() for row in after["K1"]) > 0.6 * len(after["K1"]) > 0
    assert COMMENTS.index(example) in after["K2"] - before["K2"]
    assert after["K3"] == before["K3"]


def edit_workbook(folder, text):
    book = openpyxl.load_workbook(folder / "summary.xlsx")
    sheet = book["Key points"]
    sheet.cell(2, [cell.value for cell in sheet[1]].index("text") + 1, text)
    book.save(folder / "summary.xlsx")


def test_the_sheet_that_was_edited_is_read_and_two_are_asked_about(first, out, no_judging):
    edit_workbook(out, "From the workbook")
    edit(out)  # saved again, with no edit
    again = summarize(key_points=out)
    assert "From the workbook" in [point.text for point in again.key_points]
    assert rows_by_code(again) == rows_by_code(first)
    edit(out, K2={"text": "From the CSV"})
    with pytest.raises(kpa.KpaError, match=r"Both key_points.csv and summary.xlsx"):
        summarize(key_points=out)


def test_the_next_wave_keeps_every_code_judges_nothing_and_is_compared(first, out, no_judging):
    rows = rows_by_code(first)["K1"]
    wave = summarize(COMMENTS + [COMMENTS[row] for row in rows] * 4, key_points=out)
    assert [point.code for point in wave.key_points] == [point.code for point in first.key_points]
    assert entry(wave, "K1").comments == 5 * len(rows)
    assert "rose" in next(line for line in str(wave).splitlines() if entry(wave, "K1").text in line)
    assert summarize(wave.texts[::-1], key_points=wave).earlier_wave == wave.earlier_wave


def test_extending_adds_marked_points_that_are_neither_repeats_nor_anecdotes(first, out):
    old = sorted({row for rows in rows_by_code(first).values() for row in rows})
    comments = [COMMENTS[row] for row in old] + GYM + ["My cat ran off on Tuesday"]
    wave = summarize(comments, key_points=out, extend=True, sides="never")
    new = [point for point in wave.key_points if point.is_new]
    assert [(point.code, "gym" in point.text) for point in new] == [("K7", True)]
    assert [point.other_wordings for point in wave.key_points[:6]] == [p.other_wordings for p in first.key_points]
    assert [point.code for point in summarize(comments, key_points=wave).key_points if point.is_new] == ["K7"]


def test_extending_finds_a_point_that_only_follows_known_ones(first, out):
    old = [COMMENTS[row] for row in sorted(rows_by_code(first)["K1"])]
    comments = [*old, *(f"{known}\n{new}" for known, new in zip(old, GYM, strict=False))]
    wave = summarize(comments, key_points=out, extend=True, sides="never")
    assert any("gym" in point.text for point in wave.key_points if point.is_new)


def test_another_model_is_fitted_from_the_stored_answers(first, out, tiny_sbert, no_judging):
    again = summarize(key_points=out, model=tiny_sbert)
    ((old,), (new,)) = first.coding.heads["K1"][:1], again.coding.heads["K1"][:1]
    assert (new.answers, len(new.weights.direction)) == (old.answers, 32)
    assert "fitted again from its stored answers" in " ".join(again.notes)


def test_the_topic_and_strictness_come_with_the_frame():
    first = summarize(key_points=["More parking"], topic="The town library", strictness="loose")
    assert summarize(key_points=first).matches == first.matches


def test_a_list_without_parents_is_arranged_unless_it_is_to_stay_flat():
    texts = ["The staff are friendly", "The staff are friendly and helpful"]
    parents = {flat: [p.parent_id for p in summarize(key_points=texts, flat=flat).key_points] for flat in (False, True)}
    assert parents[True] == [None, None] != parents[False]


def test_kinds_are_worked_out():
    summary = summarize(key_points=["Parking", "Parking is too expensive"], judge="none", flat=True)
    assert [point.kind for point in summary.key_points] == ["theme", "point"]


def test_a_released_folder_is_a_frame():
    folder = next((ROOT / "tests" / "released").rglob("key_points.csv")).parent
    earlier = kpa.Summary.load(folder)
    again = summarize(earlier.texts, key_points=folder, judge="none")
    assert [(p.code, p.text, p.parent_id) for p in again.key_points] == [
        (p.code, p.text, p.parent_id) for p in earlier.key_points
    ]


def test_a_frame_from_a_newer_release_is_refused(out):
    document = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    (out / "summary.json").write_text(json.dumps(document | {"format_version": 99}))
    with pytest.raises(kpa.KpaError, match="Upgrade kpa"):
        summarize(key_points=out / "key_points.csv")
