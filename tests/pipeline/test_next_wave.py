"""A frame on comments that differ from its own in ways that the analyst may have overlooked."""

from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

import kpa
from kpa.estimates.changes import since_earlier_wave
from kpa.estimates.side_counts import side_counts
from kpa.summary.split import save_split

SAID = {
    "pro": ["Energy bills will go down", "The turbines will create jobs"],
    "con": ["House prices will fall", "The noise will keep us awake"],
}
OPENINGS = ["", "I think ", "Honestly, ", "Overall, ", "Also, ", "Again, "]


def survey(ending="."):
    rows = [(side, start + text + ending) for side, own in SAID.items() for text in own for start in OPENINGS]
    table = pd.DataFrame(rows, columns=["position", "answer"])
    return table.assign(weight=[1, 2] * 12, other=[f"I like the view from hill {n}" for n in range(24)])


def summarize(table, **options):
    return kpa.summarize(table, **{"text_column": "answer", "scorer": "bininc", "progress": False, **options})


def has_note(summary, words):
    return any(words in note for note in summary.notes)


@pytest.fixture(scope="module")
def first():
    return summarize(survey(), side_column="position")


def test_a_wording_goes_to_the_stance_that_mostly_uses_it():
    undecided = pd.DataFrame({"position": "", "answer": [f"{text}." for own in SAID.values() for text in own] * 2})
    summary = summarize(pd.concat([survey(), undecided]), side_column="position")
    expected = {(text, side, len(OPENINGS)) for side, own in SAID.items() for text in own}
    assert {(point.text, point.side, point.comments) for point in summary.key_points} == expected
    assert has_note(summary, "8 comments have no stance")


def side_totals(summary):
    return {one.side: one.comments for one in side_counts(summary)[None]}


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_stance_that_only_has_no_rows_here_counts_nothing(first, is_saved, tmp_path):
    table = survey()
    table.loc[0, "answer"] = "House prices will fall."
    options = {"key_points": first if is_saved else first.key_points, "side_column": "position"}
    supporters = summarize(table, split_by="position", **options)["pro"]
    supporters.save(tmp_path)
    again = summarize(table[table["position"] == "pro"], key_points=tmp_path)
    for summary in supporters, again, kpa.Review(tmp_path).save(), summarize(table, where=["position=pro"], **options):
        assert side_totals(summary)["con"] == 0
        assert not any(point.comments for point in summary.key_points if point.side == "con")
        assert not has_note(summary, "No sentence is on the side") and not has_note(summary, "Almost no comment")


def test_a_new_neutral_stance_renames_none_and_a_blank_column_restricts_nothing(first):
    later = summarize(survey("!").replace({"position": {"con": "neutral"}}), key_points=first)
    assert side_totals(later)["con"] == 0
    blank = summarize(survey("!").assign(position=""), key_points=first, side_column="position")
    assert all(point.comments for point in blank.key_points) and has_note(blank, "No sentence is on the side")


def test_a_merge_across_sides_keeps_its_change(first, tmp_path):
    first.save(tmp_path)
    pro, con = (next(point.code for point in first.key_points if point.side == side) for side in SAID)
    sheet = pd.read_csv(tmp_path / "key_points.csv", dtype=str)
    sheet.loc[sheet["code"] == pro, "merge_into"] = con
    sheet.to_csv(tmp_path / "key_points.csv", index=False)
    later = summarize(survey("!"), key_points=tmp_path).key_points_frame().set_index("code")
    assert (later.loc[con, "comments"], later.loc[con, "change"]) == (2 * len(OPENINGS), 0)


def test_a_row_that_is_coded_with_the_other_sides_point_keeps_its_stance(first):
    against = next(point.code for point in first.key_points if point.side == "con")
    coded = summarize(survey().assign(codes=[against, *[""] * 23]), key_points=first, coded_column="codes")
    assert side_totals(coded) == {"pro": 12, "con": 12}


def test_a_column_of_codes_says_nothing_of_a_point_that_was_added_later(tmp_path):
    table = survey().assign(codes=["K1", "", ""] * 8)
    summarize(table, key_points=[SAID["pro"][0]], coded_column="codes").save(tmp_path)
    sheet = pd.read_csv(tmp_path / "key_points.csv", dtype=str)
    pd.concat([sheet, pd.DataFrame({"text": [SAID["con"][0]]})]).to_csv(tmp_path / "key_points.csv", index=False)
    assert summarize(table, key_points=tmp_path, coded_column="codes").key_points[1].comments == 6
    table.loc[12, "codes"] = "K1|K2"
    assert summarize(table, key_points=tmp_path, coded_column="codes").key_points[1].comments < 6


def test_one_column_of_codes_is_refused_for_two_questions(first):
    table, questions = survey().assign(codes=""), ["answer", "other"]
    for frames in first, summarize(table, key_points=first, text_column=questions):
        with pytest.raises(kpa.KpaError, match="holds the codes of one question"):
            summarize(table, key_points=frames, text_column=questions, coded_column="codes")


def test_a_part_says_which_notes_are_of_the_whole_file(first):
    parts = summarize(survey(), key_points=first, split_by="position", where=["position=pro"])
    assert has_note(parts["pro"], "In the whole file: 12 rows are in no summary")


def test_comments_that_are_now_cut_otherwise_get_a_note(first):
    assert not has_note(summarize(survey(), key_points=first), "other sentences are read")
    older = replace(first, sentences=(replace(first.sentences[0], end=6), *first.sentences[1:]))
    assert has_note(summarize(survey(), key_points=older), "In 1 of these comments, other sentences are read")


def test_the_side_column_comes_with_the_frame(first):
    again = summarize(survey(), key_points=first)
    assert (again.sentence_sides, again.settings.side_column) == (first.sentence_sides, "position")
    assert summarize(survey(), key_points=first, sides="never").sentence_sides == ()


@pytest.mark.parametrize("named", [None, "mark"])
def test_the_scale_comes_with_its_column_however_that_is_spelt(named):
    marks = [1] * 12 + [5] * 12
    rated = summarize(survey().assign(mark=marks), side_column="mark", rating_scale="5..1")
    again = summarize(survey().assign(MARK=marks), key_points=rated, side_column=named)
    assert (again.settings.rating_scale, again.row_sides) == ("5..1", rated.row_sides)


def test_a_side_column_that_now_holds_something_else_is_left_alone(first):
    wave = summarize(survey().drop(columns="position").rename(columns={"other": "position"}), key_points=first)
    assert wave.settings.side_column is None


def test_an_ordinary_wave_is_compared_without_a_note(first):
    wave = summarize(survey("!"), key_points=first)
    assert (len(since_earlier_wave(wave)), wave.notes) == (len(first.key_points), ())


@pytest.mark.parametrize(
    "table",
    [survey("!").replace({"pro": "for", "con": "against"}), survey("!").drop(columns="position")],
    ids=["renamed", "missing"],
)
def test_a_key_point_whose_stance_is_gone_has_no_change(first, table):
    wave = summarize(table, key_points=first)
    assert since_earlier_wave(wave) == {}
    assert has_note(wave, "--side-column")


def test_stances_that_only_the_later_wave_has_make_no_change(first):
    without = summarize(survey(), key_points=first, sides="never")
    assert since_earlier_wave(summarize(survey("!"), key_points=without, side_column="position")) == {}


def test_a_frame_without_sides_hands_no_stances_on():
    plain = summarize(survey(), key_points=SAID["pro"], side_column="position")
    assert any(summarize(survey("!"), key_points=plain, extend=True, sides="always").sentence_sides)


def test_numbered_stances_are_never_taken_for_praise_and_complaint():
    numbered = survey().assign(stance=[-1] * 12 + [1] * 12).drop(columns="position")
    first, later = summarize(numbered), numbered.assign(answer=survey("!").answer).rename(columns={"stance": "Q5"})
    lost = summarize(later, key_points=first)
    assert (lost.sentence_sides, since_earlier_wave(lost), has_note(lost, "--side-column")) == ((), {}, True)
    named = summarize(later, key_points=first, side_column="Q5")
    assert (named.sentence_sides, len(since_earlier_wave(named))) == (first.sentence_sides, len(first.key_points))


def test_a_guessed_scale_holds_for_every_later_wave_that_fits_it():
    first = summarize(survey().assign(nps=[10, 9, 8] * 4 + [6, 5, 1] * 4), side_column="nps")
    low = [6, 5, 4] * 4 + [2, 1, 0] * 4
    second = summarize(survey("!").assign(nps=low), key_points=first)
    third = summarize(survey("!!").assign(nps=low), key_points=second)
    assert second.row_sides == third.row_sides == tuple("positive" if mark > 5 else "negative" for mark in low)
    assert has_note(second, "these numbers suggest 0..6")
    assert summarize(survey("!").assign(nps=[9, 8] + [5, 2] * 11), key_points=first).row_sides[0] == "positive"
    assert not has_note(third, "The two waves' ratings")
    wider = summarize(survey("!").assign(nps=[90, 80] * 6 + [20, 30] * 6), key_points=first)
    assert has_note(wider, "read on the scales 1..10 and 0..100")


def test_waves_that_select_by_other_columns_get_a_note(first):
    light = summarize(survey("!"), key_points=first, where=["weight=1"])
    assert has_note(light, "counted without --where, and this one with --where weight=1")
    assert has_note(summarize(survey("!"), key_points=light, where=["weight=1"]), "counted without --where")
    assert not has_note(summarize(survey(), key_points=light, where=["Weight=2"]), "--where")


def test_another_column_of_weights_gets_a_note_but_a_renamed_one_does_not(first):
    weighted, later = (
        summarize(survey(), key_points=first, weight_column="weight"),
        survey("!").assign(score=[1, 5] * 12),
    )
    note = "weighted by 'weight', and this one by 'score'"
    assert has_note(summarize(later, key_points=weighted, weight_column="score"), note)
    assert not has_note(summarize(later.drop(columns="weight"), key_points=weighted, weight_column="score"), note)
    assert not has_note(summarize(later, key_points=weighted, weight_column="Weight"), "weighted by")


def test_a_group_without_any_weight_is_named(first):
    table = survey().assign(area=["north", "south"] * 12, weight=[1, 0] * 12)
    options = {"key_points": first, "weight_column": "weight", "compare_by": "area"}
    assert has_note(summarize(table, **options), "by 'area' leaves out 'south', where every comment has the weight 0")
    assert not has_note(summarize(table.assign(weight=[0, 1, 1] * 8), **options), "leaves out")
    assert not has_note(summarize(table, where=["area=north"], **options), "leaves out")


def test_weights_and_groups_that_were_left_out_or_added_get_a_note(first):
    weighted = summarize(survey("!"), key_points=first, weight_column="weight", compare_by="position")
    assert has_note(weighted, "Only one of the two waves is weighted")
    assert has_note(summarize(survey("!"), key_points=weighted, weight_column="weight"), "Only one of the two")
    assert has_note(summarize(survey("!"), key_points=weighted), "with --weight-column and --compare-by")


def test_a_question_that_was_left_out_gets_a_note(first):
    asked = summarize(survey(), key_points=first, question="What should we do better?")
    assert has_note(summarize(survey(), key_points=asked), "had the question 'What should we do better?', and")


def test_a_question_that_came_from_the_file_is_not_said_to_be_a_flag(first, tmp_path):
    pyreadstat.write_sav(survey(), tmp_path / "wave.sav", column_labels={"answer": "Why is that?"})
    labelled = summarize(tmp_path / "wave.sav", key_points=first)
    assert summarize(survey("!"), key_points=labelled).notes == (
        "The frame's summary had the question 'Why is that?', and this one has none. Give it as --question.",
    )


def test_non_answers_of_the_frame_that_new_ones_replace_get_a_note(first):
    own = summarize(survey(), key_points=first, non_answer=["Type here", "Pass"])
    replaced = summarize(survey("!"), key_points=own, non_answer=["pass", "Skip"])
    assert has_note(replaced, "left out 1 of the frame's own non-answers ('Type here')")
    for kept in None, ["Type here", "Pass", "Skip"]:
        assert summarize(survey("!"), key_points=own, non_answer=kept).notes == ()


def test_an_english_frame_takes_the_multilingual_model_for_a_wave_in_another_language():
    earlier = summarize({"answer": ["The rent is too high", "We need more buses"]}, key_points=["Rents are too high"])
    german = {"answer": ["Die Mieten in unserer Stadt sind viel zu hoch.", "Wir brauchen nachts mehr Busse."]}
    later = summarize(german, key_points=earlier)
    assert (later.settings.model, [match.row for match in later.matches]) == ("multilingual", [0])
    assert summarize({"answer": ["Tesco", "Aldi", "Lidl", "Asda"]}, key_points=earlier).settings.model == "default"
    named = summarize(german, key_points=earlier, model="default")
    assert summarize(german, key_points=named).settings.model == "default"


def test_another_question_gets_a_note_but_a_renamed_column_does_not(first):
    assert has_note(summarize(survey(), key_points=first, text_column="other"), "compare two questions")
    assert summarize(survey("!").rename(columns={"answer": "Q1"}), key_points=first, text_column="Q1").notes == ()


def test_a_wave_of_mostly_the_same_comments_gets_a_note(first):
    assert has_note(summarize(survey()[2:], key_points=first), "22 of these 22 comments are among the 24")


def test_a_part_of_the_frames_comments_is_no_later_wave(first):
    part, overlapping = survey()[:20], pd.concat([survey()[:20], survey("!")[20:]])
    assert summarize(part, key_points=first).earlier_wave is None
    assert has_note(summarize(part, key_points=first), "so no change is shown")
    assert has_note(summarize(overlapping, key_points=first), "Too many differ for a recount")


def test_back_coding_is_said_to_run_backwards_and_the_trend_after_it_is_not(first, tmp_path):
    summarize(survey("!"), key_points=first).save(tmp_path)
    kpa.Review(tmp_path).save()
    back_coded = summarize(survey()[::-1], key_points=tmp_path)
    for summary in back_coded, summarize(survey(), key_points=back_coded):
        assert sum("the changes run backwards" in note for note in summary.notes) == 1
    trend = summarize(survey("!"), key_points=back_coded)
    assert (len(since_earlier_wave(trend)), trend.notes) == (len(first.key_points), ())
    assert summarize(survey("!!"), key_points=tmp_path).notes == ()


def test_several_summaries_are_no_frame(first, tmp_path):
    save_split({"north": first, "south": first}, "area", tmp_path)
    with pytest.raises(kpa.KpaError, match=r"one at a time, as in --key-points .*north"):
        summarize(survey(), key_points=tmp_path)
    with pytest.raises(kpa.KpaError, match="several summaries"):
        summarize(survey(), key_points={"north": first})


def test_the_dict_of_one_question_is_a_frame_too(first):
    assert summarize(survey("!"), text_column=["answer"], key_points={"answer": first})["answer"].earlier_wave


def test_each_of_several_questions_is_counted_with_its_own_frame(tmp_path):
    earlier = summarize(survey(), text_column=["answer", "other"])
    save_split(earlier, "question", tmp_path)
    sheet = tmp_path / "answer" / "key_points.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",The turbines will create jobs,", b",More work,", 1))
    for frames in (earlier, tmp_path):
        later = summarize(survey("!"), text_column=None, key_points=frames)
        assert list(later) == ["answer", "other"] and later["answer"].earlier_wave
        for column, summary in later.items():
            assert [point.code for point in summary.key_points] == [point.code for point in earlier[column].key_points]
    assert "More work" in [point.text for point in later["answer"].key_points]
    assert list(summarize(survey("!"), text_column=["answer"], key_points=tmp_path)) == ["answer"]
    assert summarize(survey("!"), key_points=tmp_path).earlier_wave
    for table in (survey().drop(columns="other"), survey().assign(other="")):
        assert list(summarize(table, text_column=None, key_points=tmp_path)) == ["answer"]
    with pytest.raises(kpa.KpaError, match="and not for 'position'"):
        summarize(survey(), text_column=["answer", "position"], key_points=tmp_path)


@pytest.mark.parametrize("filler", ["", "-", "n/a"])
def test_a_question_that_nobody_answered_gets_no_empty_summary_in_place_of_its_frame(filler, caplog):
    table = survey().assign(other=survey("?")["answer"])
    earlier = summarize(table, text_column=["answer", "other"])
    assert list(summarize(table.assign(other=filler), text_column=None, key_points=earlier)) == ["answer"]
    assert "lacks answers to 'other'" in caplog.text


def test_a_question_that_is_gone_and_one_that_is_new_are_named(caplog):
    earlier = summarize(survey(), text_column=["answer", "other"])
    summarize(survey().rename(columns={"other": "views"}), text_column=None, key_points=earlier)
    assert "lacks answers to 'other'" in caplog.text and "no key points for 'views'" in caplog.text


def test_a_recount_keeps_the_title_and_every_wave_the_export():
    first = summarize(survey(), title="Spring", export="sav")
    again, later = (summarize(table, key_points=first).settings for table in (survey(), survey("!")))
    assert (again.title, again.export, later.title, later.export) == ("Spring", "sav", None, "sav")
    assert summarize(survey(), key_points=first, export="none").settings.export == "none"


def audited(summary, folder, rows=10):
    """With an audit that finds nothing in any comment."""
    summary.save(folder)
    review = kpa.Review(folder)
    for row in review.audit_rows(rows):
        review.audit(row, [])
    return review.save()


def test_an_audit_of_either_wave_makes_no_change(first, tmp_path):
    wave = summarize(survey("!"), key_points=first)
    corrected = audited(first, tmp_path / "first")
    assert corrected.counts.matched_comments == first.counts.matched_comments - 10
    assert since_earlier_wave(summarize(survey("!"), key_points=tmp_path / "first")) == since_earlier_wave(wave)
    assert since_earlier_wave(audited(wave, tmp_path / "second")) == since_earlier_wave(wave)


def test_an_answer_to_two_questions_keeps_both_its_sides_in_a_recount_and_new_answers_follow_their_question():
    most, least = "What did you like most about the hotel?", "What did you like least about the hotel?"
    subjects = ["The food", "Parking", "The pool", "Check-in", "The towels", "The lift"]
    rows = [(question, text) for question in (most, least) for text in subjects]
    options = {"question": "asked", "judge": "none"}
    frame = pd.DataFrame({"text": ["The food was good"], "side": ["positive"]})
    first = summarize(pd.DataFrame(rows, columns=["asked", "answer"]), key_points=frame, **options)
    assert first.sentence_sides == ("positive",) * 6 + ("negative",) * 6

    def sides_of(rows):
        return summarize(pd.DataFrame(rows, columns=["asked", "answer"]), key_points=first, **options).sentence_sides

    assert sides_of(rows) == first.sentence_sides
    later = [*rows, (least, "The gym"), (least, "Nothing, the staff are great")]
    assert sides_of(later) == (*first.sentence_sides, "negative", "positive")


@pytest.mark.parametrize(("question", "side"), [(None, "negative"), ("What did you like most?", "positive")])
def test_a_recount_keeps_sides_without_the_question_but_not_under_another(question, side):
    table, frame = {"answer": ["The food", "Parking"]}, pd.DataFrame({"text": ["Bad food"], "side": ["negative"]})
    first = summarize(table, key_points=frame, question="What did you like least?", judge="none")
    assert summarize(table, key_points=first, question=question).sentence_sides == (side, side)
