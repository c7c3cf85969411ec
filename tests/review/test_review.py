"""`kpa.Review`, as an analyst's script would use it."""

import errno
import os
import subprocess
import sys

import pandas as pd
import pytest

import kpa
from kpa.cli import main
from kpa.coding.heads import ANALYST
from kpa.frame.result import own_rows
from kpa.frame.steps import Describe, Merge, Move
from kpa.frame.supplied import read_frame
from kpa.review import views
from kpa.review.changes import steps_for
from kpa.review.desk import Desk
from kpa.summary.split import save_split
from tests.extraction.test_opposites import ALLOW, BAN
from tests.pipeline.test_frames import edit
from tests.report.test_page import words_in


def summarize(comments, frame, **options):
    return kpa.summarize(comments, key_points=frame, progress=False, **options)


def rows_of(summary, code):
    return own_rows(summary)[next(point.id for point in summary.key_points if point.code == code)]


def texts_of(summary):
    return {p.code: sorted(summary.texts[row] for row in rows_of(summary, p.code)) for p in summary.key_points}


def best_row(summary, code):
    id_ = next(point.id for point in summary.key_points if point.code == code)
    return max((match for match in summary.matches if match.key_point_id == id_), key=lambda match: match.score).row


def decided(out):
    return read_frame(out).decisions.final


def audit(review, comments, size):
    """The analyst's parking is the word."""
    for row in review.audit_rows(size):
        review.audit(row, ["PARK"] if "park" in comments[row].lower() else [])


def test_saving_without_a_decision_changes_nothing(first, out):
    saved = kpa.Review(out).save()
    assert (saved.matches, saved.key_points, saved.notes) == (first.matches, first.key_points, first.notes)


def test_a_review_stays_with_its_folder_when_the_program_moves(first, out, tmp_path, monkeypatch):
    first.save(other := tmp_path / "other" / out.name)
    monkeypatch.chdir(out.parent)
    review = kpa.Review(out.name)
    monkeypatch.chdir(other.parent)
    review.decide("PARK", 0, True)
    assert decided(out) and not decided(other)


@pytest.mark.parametrize("flags", [{"PARK": False}, pd.DataFrame({"PARK": [False]})])
def test_an_audit_takes_no_flag_for_a_code(out, flags):
    with pytest.raises(kpa.KpaError, match="only the codes that the row has"):
        kpa.Review(out).audit(0, flags)
    assert not decided(out)


def test_answers_teach_the_comments_that_were_not_asked(first, out, comments):
    review, wanted = kpa.Review(out), [row for row, text in enumerate(comments) if "book" in text]
    asked = set(wanted[::2])
    for row in asked:
        review.decide("WIFI", row, True)
    for _ in range(2):
        rows = review.questions("WIFI")
        assert len(set(rows) - asked) == 5
        asked |= set(rows)
        for row in rows:
            review.decide("WIFI", row, row in wanted)
    saved, unasked = review.save(), set(wanted) - asked
    assert len(rows_of(first, "WIFI") & unasked) == 0 < len(rows_of(saved, "WIFI") & unasked)
    assert rows_of(saved, "PARK") == rows_of(first, "PARK")


def test_striking_out_a_match_does_not_strike_out_all(first, out):
    review = kpa.Review(out)
    review.decide("PARK", best_row(first, "PARK"), False)
    assert rows_of(review.save(), "PARK")


def test_a_judged_summary_is_reviewed_as_a_rerun_would_count_it(comments, tmp_path):
    summarize(comments, ["Parking is hard to find"]).save(tmp_path)
    with (tmp_path / "key_points.csv").open("a", encoding="utf-8") as sheet:
        sheet.write(",,,The wifi is slow" + "," * 15 + "\n")
    review = kpa.Review(tmp_path)
    review.decide("K2", review.questions("K2")[0], True)
    saved = review.save()
    assert all(head.judged_answers for heads in saved.coding.heads.values() for head in heads)
    assert summarize(comments, tmp_path).matches == saved.matches


def test_opposites_that_are_added_together_learn_in_a_review_as_in_a_rerun(tmp_path):
    summarize([*BAN, *ALLOW], ["More buses"]).save(tmp_path)
    with (tmp_path / "key_points.csv").open("a", encoding="utf-8") as sheet:
        sheet.writelines(f",,,{wish} dogs{',' * 16}\n" for wish in ("Ban", "Allow"))
    rerun = summarize([*BAN, *ALLOW], tmp_path)
    assert kpa.Review(tmp_path).save().coding.heads == rerun.coding.heads


@pytest.mark.parametrize("is_saved", [True, False])
def test_nothing_overrules_a_decision(first, out, comments, is_saved, tmp_path):
    review, struck = kpa.Review(out), best_row(first, "PARK")
    review.decide("PARK", struck, False)
    review.decide("WIFI", 0, False)
    review.decide("wifi", 0, True)
    if is_saved:
        review.save()
    main(["rethreshold", str(out), "--threshold", "1", "--out", str(tmp_path / "strict")])
    again, backwards = summarize(comments, out), summarize(comments[::-1], out)
    for summary in again, again.rethreshold("loose"), kpa.Summary.load(tmp_path / "strict"):
        assert struck not in rows_of(summary, "PARK")
        assert {0, len(comments) - 3} <= rows_of(summary, "WIFI")
    assert texts_of(backwards) == texts_of(again) == texts_of(kpa.Review(out).save())
    next_wave = summarize([comments[struck], comments[0], "More parking, please"], out)
    assert (rows_of(next_wave, "PARK") & {0}, rows_of(next_wave, "WIFI")) == (set(), {1})


def test_a_no_holds_under_the_key_point_unless_the_analyst_says_otherwise(first, out):
    review, row = kpa.Review(out), best_row(first, "SUNDAY")
    review.decide("HOURS", row, False)
    assert review.save().coded_frame().loc[row, ["HOURS", "SUNDAY"]].tolist() == [0, 0]
    review.decide("SUNDAY", row, True)
    assert review.save().coded_frame().loc[row, ["HOURS", "SUNDAY"]].tolist() == [1, 1]


def test_decisions_follow_a_merge_and_a_new_description_in_the_sheet(first, out, comments):
    review, struck = kpa.Review(out), best_row(first, "PARK")
    review.decide("PARK", struck, False)
    review.decide("PARK", 0, False)
    review.decide("WIFI", 0, True)
    review.save()
    sheet = pd.read_csv(out / "key_points.csv", dtype=str, keep_default_na=False).set_index("code")
    sheet.loc["WIFI", "merge_into"], sheet.loc["PARK", "description"] = "PARK", "Spaces for cars"
    sheet.to_csv(out / "key_points.csv")
    for summary in summarize(comments, out), kpa.Review(out).save():
        assert rows_of(summary, "PARK") & {0, struck} == {0}


def test_a_run_that_would_lose_a_review_is_refused(first, out, comments, capsys):
    kpa.Review(out).decide("WIFI", 0, True)
    with pytest.raises(kpa.KpaError, match="--key-points"):
        first.save(out)
    with pytest.raises(SystemExit):
        main(["summarize", "any.csv", "--out", str(out)])
    assert "holds a review" in capsys.readouterr().err
    summarize(comments, out).save(out)
    assert 0 in rows_of(kpa.Summary.load(out), "WIFI")


def test_so_is_one_that_would_lose_a_reviewed_part_of_a_split(first, out, tmp_path):
    review = kpa.Review(out)
    review.decide("WIFI", 0, True)
    save_split({"north": review.save()}, "area", tmp_path / "split")
    with pytest.raises(kpa.KpaError, match="holds a review"):
        save_split({"north": first}, "area", tmp_path / "split")


def test_so_is_one_that_would_lose_a_copy_of_it(first, out, comments, tmp_path):
    review, copy = kpa.Review(out), tmp_path / "copy"
    review.decide("WIFI", 0, True)
    (earlier := review.save()).save(copy)
    review.decide("WIFI", 2, True)
    review.save().rethreshold("strict").save(copy)
    for lacking in first, earlier:
        with pytest.raises(kpa.KpaError, match="holds a review"):
            lacking.save(copy)
    kpa.Review(copy).decide("WIFI", 1, True)
    summarize(comments, copy).save(copy)
    assert {0, 1} <= rows_of(kpa.Summary.load(copy), "WIFI")
    (copy / "review.jsonl").unlink()
    first.save(copy)


def test_two_reviews_of_a_folder_keep_each_others_decisions(out, comments):
    one, other = kpa.Review(out), kpa.Review(out)
    one.decide("WIFI", 0, True)
    other.decide("WIFI", 1, True)
    other.save()
    one.decide("WIFI", 2, True)
    assert {0, 1, 2} <= rows_of(one.save(), "WIFI")
    summarize(comments[::-1], out).save(out)
    with pytest.raises(kpa.KpaError, match="rows have changed"):
        one.decide("WIFI", 3, True)


def test_a_line_cut_off_by_a_crash_costs_no_other_decision(out):
    kpa.Review(out).decide("WIFI", 0, True)
    with (out / "review.jsonl").open("ab") as file:
        file.write(b'{"id":"1","steps":[{"st')
    kpa.Review(out).decide("WIFI", 1, True)
    assert len(decided(out)) == 2


def test_a_decision_that_cannot_be_written_is_not_taken(out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    review = kpa.Review(out)
    review.decide("WIFI", 0, True)
    with monkeypatch.context() as patch, pytest.raises(kpa.KpaError, match=r"not recorded.*No space"):
        patch.setattr(os, "fsync", full)
        review.decide("WIFI", 1, True)
    review.decide("WIFI", 2, True)
    assert len(decided(out)) == len(review.save().decisions.final) == 2


def test_a_decision_needs_no_model(out):
    code = f"import kpa, sys; kpa.Review({str(out)!r}).decide('PARK', 0, True); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert list(decided(out).values()) == [{"PARK": True}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda review, _: review.decide("NONE", 0, True), "No key point has the code 'NONE'"),
        (lambda review, _: review.decide("PARK", -1, True), "no row -1"),
        (lambda review, _: review.decide("PARK", "0", True), "no row '0'"),
        (lambda review, rows: review.decide("PARK", rows - 1, True), "was skipped"),
        (lambda review, _: review.decide("PARK", 0, "no"), "True or False"),
        (lambda review, rows: review.audit(rows, []), "no row"),
        (lambda review, _: review.audit(0, ["PARK", 7]), "No key point has the code 7"),
        (lambda review, _: review.audit_rows(-1), "whole number"),
    ],
)
def test_a_mistake_is_named_and_not_recorded(out, comments, call, message):
    with pytest.raises(kpa.KpaError, match=message):
        call(kpa.Review(out), len(comments))
    assert not decided(out)


def test_an_audit_gives_estimates_in_every_output_and_teaches_nothing(first, out, comments):
    review = kpa.Review(out)
    assert "unchecked" in (out / "report.html").read_text(encoding="utf-8")
    assert review.audit_rows(60)[:20] == review.audit_rows(20)
    audit(review, comments, 60)
    saved = review.save()
    parking, wifi = (row for _, row in saved.key_points_frame().set_index("code").loc[["PARK", "WIFI"]].iterrows())
    assert parking.estimate_low <= sum("park" in text.lower() for text in comments) <= parking.estimate_high
    assert wifi.precision == 0
    assert saved.coding.heads == first.coding.heads
    for shown in str(saved), (out / "report.html").read_text(encoding="utf-8"):
        assert f"Audit: about {parking.estimate:.0f} (" in shown and "unchecked" not in shown
    assert pd.read_csv(out / "key_points.csv")["audited"].min() >= 60


def test_an_audit_outlasts_a_rerun_and_later_teaching_but_not_other_comments(out, comments):
    review, columns = kpa.Review(out), ["estimate", "estimate_low", "estimate_high"]
    audit(review, comments, 60)
    before = review.save().key_points_frame().set_index("code").sort_index()
    backwards = summarize(comments[::-1], out).key_points_frame().set_index("code").sort_index()
    assert backwards[[*columns, "precision"]].equals(before[[*columns, "precision"]])
    for row in review.questions("WIFI", 10):
        assert row not in review.audit_rows(60)
        review.decide("WIFI", row, False)
    assert review.save().key_points_frame().set_index("code").loc["WIFI", columns].equals(before.loc["WIFI", columns])
    other = summarize(comments[:100], out)
    assert "estimate" not in other.key_points_frame() and any("audit was of other" in note for note in other.notes)


def test_a_corrected_comment_may_not_cost_an_audit_its_estimates(out, comments, tmp_path):
    review = kpa.Review(out)
    audit(review, comments, 60)
    audited, corrected = (
        review.save(),
        summarize([f"{comments[0]} Thanks.", *comments[1:]], out),
    )
    with pytest.raises(kpa.KpaError, match="holds an audit of other comments"):
        corrected.save(out)
    assert kpa.Summary.load(out).decisions == audited.decisions
    corrected.save(tmp_path / "corrected")


def test_a_later_waves_frame_may_not_replace_an_audit_of_the_same_comments(out, comments, tmp_path):
    review = kpa.Review(out)
    audit(review, comments, 60)
    save_split({"north": (audited := review.save())}, "area", tmp_path / "split")
    back_coded = summarize(comments, later := summarize(comments[:100], out))
    for save in lambda: back_coded.save(out), lambda: save_split({"north": back_coded}, "area", tmp_path / "split"):
        with pytest.raises(kpa.KpaError, match="holds an audit of these comments"):
            save()
    assert kpa.Summary.load(out).decisions == audited.decisions
    summarize(comments[::-1], out).save(out)
    with pytest.raises(kpa.KpaError, match="holds an audit of other comments"):
        later.save(out)
    (tmp_path / "split" / "north" / "review.jsonl").unlink()
    save_split({"north": back_coded}, "area", tmp_path / "split")


def test_rows_that_were_taught_do_not_flatter_the_model(out, comments):
    review = kpa.Review(out)
    for row in review.audit_rows(40):
        review.decide("PARK", row, "park" in comments[row].lower())
    audit(review, comments, 40)
    parking = review.save().key_points_frame().set_index("code").loc["PARK"]
    assert pd.isna(parking.precision) and parking.estimate_high - parking.estimate_low > 100


def test_a_coded_column_decides_its_rows_and_a_review_has_the_last_word(first, out, comments):
    struck = best_row(first, "PARK")
    cells = {0: "wifi | Open on Sundays", struck: "HOURS"}
    table = {"comment": comments, "by hand": [cells.get(row, "") for row in range(len(comments))]}
    summary = summarize(table, out, coded_column="by hand")
    assert summary.coded_frame().loc[[0, struck], ["SUNDAY", "WIFI", "PARK"]].to_numpy().tolist() == [
        [1, 1, 0],
        [0] * 3,
    ]
    assert sum(answer.by == ANALYST for answer in summary.coding.heads["PARK"][0].answers) == 2
    summary.save(out)
    kpa.Review(out).decide("PARK", struck, True)
    assert struck in rows_of(summarize(table, out, coded_column="by hand"), "PARK")


def test_clearing_a_coded_cell_leaves_its_row_to_the_model_again(first, comments):
    row = best_row(first, "PARK")
    table = {"comment": comments, "codes": ["WIFI" if at == row else "" for at in range(len(comments))]}
    miscoded = summarize(table, first, coded_column="codes")
    assert row in rows_of(miscoded, "WIFI") - rows_of(miscoded, "PARK")
    assert texts_of(summarize(table, miscoded)) == texts_of(miscoded)
    table["codes"][row] = ""
    assert texts_of(summarize(table, miscoded, coded_column="codes")) == texts_of(first)


def test_a_merge_in_the_sheet_waits_for_an_unsaved_review_of_that_key_point(first, out, comments):
    kpa.Review(out).decide("WIFI", row := best_row(first, "SUNDAY"), True)
    edit(out, WIFI={"merge_into": "PARK"})
    with pytest.raises(kpa.KpaError, match="The sheet merges WIFI"):
        summarize(comments, out)
    edit(out, WIFI={"merge_into": ""})
    kpa.Review(out).save()
    edit(out, WIFI={"merge_into": "PARK"})
    kpa.Review(out).decide("PARK", 1, True)
    assert {1, row} <= rows_of(summarize(comments, out), "PARK")


def test_an_estimate_follows_a_decision_that_was_changed_after_the_audit(first, comments, tmp_path):
    texts = [*comments, *["Cars"] * 100]
    summarize(texts, first).save(tmp_path)
    review = kpa.Review(tmp_path)
    review.decide("PARK", len(comments), True)
    for row in review.audit_rows(60):
        review.audit(row, ["PARK"] if "park" in texts[row].lower() or texts[row] == "Cars" else [])
    before = review.save().key_points_frame().set_index("code").estimate["PARK"]
    review.decide("PARK", len(comments), False)
    assert review.save().key_points_frame().set_index("code").estimate["PARK"] == pytest.approx(before - 100)


def test_a_no_that_strikes_out_a_childs_match_ends_its_comparison_with_the_earlier_wave(first, comments, tmp_path):
    (wave := summarize([f"{text} Really." for text in comments], first)).save(tmp_path)
    review = kpa.Review(tmp_path)
    review.decide("HOURS", best_row(wave, "PARK"), False)
    assert set(review.save().earlier_wave.rows) == {"SUNDAY", "PARK", "WIFI"}
    review.decide("HOURS", best_row(wave, "SUNDAY"), False)
    assert set(summarize(wave.texts, tmp_path).earlier_wave.rows) == {"PARK", "WIFI"}
    assert set(review.save().earlier_wave.rows) == {"PARK", "WIFI"}


def test_the_report_says_when_a_change_leaves_out_the_audit(first, comments, tmp_path):
    (wave := summarize([f"{text} Really." for text in comments], first)).save(tmp_path)
    review = kpa.Review(tmp_path)
    review.audit(best_row(wave, "PARK"), [])
    review.save()
    words = words_in((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert ", without the audit" in words and "new points" not in words


def test_a_large_coded_column_holds_for_every_row(first, comments):
    cells = ["PARK" if "book" in text else "WIFI" for text in comments]
    summary = summarize({"comment": comments, "codes": cells}, first, coded_column="codes")
    assert rows_of(summary, "PARK") == {span.row for span in summary.sentences if cells[span.row] == "PARK"}


def test_coding_by_themes_alone_leaves_their_points_to_the_model(first, comments):
    sundays = sorted(rows_of(first, "SUNDAY"))
    cells = ["HOURS" if row in sundays else "" for row in range(len(comments))]
    coarse = summarize({"comment": comments, "codes": cells}, first, coded_column="codes")
    assert sorted(rows_of(coarse, "SUNDAY")) == sundays
    cells[sundays[0]] = "SUNDAY"
    fine = summarize({"comment": comments, "codes": cells}, first, coded_column="codes")
    assert {comments[row] for row in rows_of(fine, "SUNDAY") if row in sundays} == {comments[sundays[0]]}
    for cell in "HOURS", "":
        cells[sundays[0]] = cell
        again = summarize({"comment": comments, "codes": cells}, fine, coded_column="codes")
        assert sorted(rows_of(again, "SUNDAY")) == sundays


def test_saving_a_review_keeps_the_note_of_an_extension_that_added_nothing(first, comments, tmp_path):
    summary = summarize(comments, first, extend=True, min_count=1000, judge="none")
    summary.save(tmp_path)
    review = kpa.Review(tmp_path)
    review.decide("PARK", best_row(summary, "PARK"), True)
    [note] = [note for note in review.save().notes if note.startswith("--extend added no key point")]
    assert "needs 1000 comments" in note


def test_a_question_that_is_also_a_header_is_taught_as_text(first, comments, tmp_path):
    question = "What should change?"
    table = {"comment": comments, question: ["Nothing"] * len(comments)}
    summarize(table, first, text_column="comment", question=question, judge="none").save(tmp_path)
    review = kpa.Review(tmp_path)
    review.decide("PARK", 0, True)
    [head] = review.save().coding.heads["PARK"]
    assert {answer.question for answer in head.answers if answer.by == ANALYST} == {question}


def test_a_coded_column_names_what_it_cannot_read(first, comments):
    table = {"comment": comments, "codes": ["PARK", "Gym", *[""] * (len(comments) - 2)]}
    with pytest.raises(kpa.KpaError, match="'Gym', in data row 2 of column 'codes', is no key point"):
        summarize(table, first, coded_column="codes")
    with pytest.raises(kpa.KpaError, match="Supply them with --key-points"):
        summarize(table, None, coded_column="codes")


def test_a_theme_keeps_its_praise_and_complaint_through_edits_and_a_recount(tmp_path):
    frame = pd.DataFrame(
        {
            "code": ["ROOM", "CLEAN", "DIRTY", "RUDE"],
            "text": ["The room", "The room is clean", "The room is dirty", "The staff are rude"],
            "kind": ["theme", "point", "point", "point"],
            "side": ["", "positive", "negative", "negative"],
            "parent": ["", "ROOM", "ROOM", ""],
        }
    )
    comments = ["The room was spotless", "A very clean room", "The room was filthy", "The staff are rude"]
    summarize(comments, frame, judge="none").save(tmp_path)
    desk = Desk(tmp_path)
    with desk.held():
        shown = words_in(views.counts(desk)["tree"])
        desk.take(Move("RUDE", "ROOM"))
    assert "The room theme 2 positive ( 50.0% ) 1 negative ( 25.0% )" in shown and "is dirty negative" in shown
    desk.save()
    theme = summarize(comments, tmp_path).key_points_frame().iloc[0]
    assert theme[["code", "side_positive_comments", "side_negative_comments"]].tolist() == ["ROOM", 2, 2]
    assert theme[["side_positive_share", "side_negative_share"]].tolist() == [0.5, 0.5]
    assert not any(point.own_columns for point in summarize(comments, tmp_path / "key_points.csv").key_points)


ON_ROOMS = ["The room was spotless", "A very clean room", "The room was filthy", "The staff are rude"]


@pytest.fixture
def sided(tmp_path):
    """A review in which a low threshold leaves it to the sides to keep praise and complaint apart."""
    frame = pd.DataFrame({"code": ["CLEAN", "RUDE"], "text": ["The room is clean", "The staff are rude"]})
    summarize(ON_ROOMS, frame.assign(side=["positive", "negative"]), judge="none", threshold=0.037).save(tmp_path)
    return Desk(tmp_path)


def take(desk, change):
    with desk.held():
        desk.take(*steps_for(change, desk))
    return desk.save()


def test_a_merge_of_two_sides_has_just_the_comments_of_both(sided):
    assert own_rows(sided.saved) == [{0, 1}, {3}]
    assert own_rows(take(sided, Merge("RUDE", "CLEAN"))) == own_rows(summarize(ON_ROOMS, sided.folder)) == [{0, 1, 3}]
    assert own_rows(take(sided, Describe("CLEAN", "The room is clean", "A clean room"))) == [{0, 1, 3}]


def test_a_merge_of_two_stances_shows_no_change_in_a_wave_that_names_them_otherwise(tmp_path):
    frame = pd.DataFrame({"code": ["A", "B"], "text": ON_ROOMS[::3], "side": ["pro", "con"], "merge_into": ["", "A"]})
    first = summarize(pd.DataFrame({"comment": ON_ROOMS, "stance": ["pro", "pro", "con", "con"]}), frame, judge="none")
    later = pd.DataFrame({"comment": [f"{text}, I say" for text in ON_ROOMS], "stance": ["for", "against"] * 2})
    second = summarize(later, first)
    assert not second.earlier_wave and any("side 'pro', 'con'" in note for note in second.notes)
    assert summarize(later.assign(stance=["pro", "con"] * 2), first).earlier_wave


def test_a_corrected_side_is_judged_again(tmp_path):
    frame = pd.DataFrame({"code": ["RUDE"], "text": ["The staff are rude"], "side": ["positive"]})
    summarize(ON_ROOMS, frame).save(tmp_path)
    [head] = take(Desk(tmp_path), Describe("RUDE", "The staff are rude", "", "negative")).coding.heads["RUDE"]
    assert {answer.text for answer in head.judged_answers} == set(ON_ROOMS[2:])


def test_a_side_can_be_corrected_and_stays_through_a_renaming(sided):
    take(sided, Describe("CLEAN", "The room is clean", "", "negative"))
    saved = take(sided, Describe("CLEAN", "Cleanliness", ""))
    assert (saved.key_points[0].side, own_rows(saved)[0]) == ("negative", {2})


def test_a_complaint_under_praise_is_marked_and_gets_a_note(sided):
    assert not sided.saved.notes
    [note] = take(sided, Move("RUDE", "CLEAN")).notes
    assert "another side stands over 'The staff are rude'" in note
    assert "The staff are rude negative" in words_in(views.counts(sided)["tree"])


def test_a_saved_summary_keeps_its_sides_when_sides_come_to_be_read_otherwise(tmp_path, monkeypatch):
    frame = pd.DataFrame({"text": ["The room is clean", "The room is dirty"], "side": ["positive", "negative"]})
    comments = ["The room was spotless", "A very clean room", "The room was filthy"]
    first = summarize(comments, frame, judge="none")
    first.save(tmp_path)
    monkeypatch.setattr("kpa.coding.sentiment.LEAST_NEITHER", 0)  # now no sentence has a side
    Desk(tmp_path).save()
    assert kpa.Summary.load(tmp_path).sentence_sides == first.sentence_sides == ("positive", "positive", "negative")
    assert summarize(["The floor was filthy", *comments], tmp_path).sentence_sides == (None, *first.sentence_sides)


@pytest.mark.parametrize("name", ["", "summary.json"])
def test_loading_warns_of_decisions_that_are_not_counted_yet(out, caplog, name):
    kpa.Review(out).decide("WIFI", 0, True)
    kpa.Summary.load(out / name)
    assert "lack the last decisions" in caplog.text
