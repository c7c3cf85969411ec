"""Counts with the shipped matcher and verifier, on small files whose right results are plain."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import kpa
from kpa.estimates.shares import Population
from kpa.frame.editing import CodeFrame, Entry, new_heads
from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.frame.result import own_rows, subtree_rows
from kpa.frame.settings import Settings
from kpa.pipeline.comments import read_comments
from kpa.pipeline.counting import WITHOUT_SIDE
from kpa.pipeline.entries import supplied_entries
from kpa.pipeline.models import Models
from kpa.pipeline.summarizer import Summarizer
from kpa.tables.reading import read_table
from kpa.tables.table import Table

CASES = Path(__file__).parent / "cases"
THE_THREE = ["The buses are late", "Tickets are too expensive", "The seats are dirty"]


def summarize(comments, **options):
    return kpa.summarize(comments, progress=False, **options)


def counting_of(case):
    comments = read_comments(read_table(CASES / case), Settings(text_column="text"))
    return Summarizer(Models(Settings(), None, progress=False, shared=False), CodeFrame()).counting(comments)


def test_a_short_sentence_with_several_points_counts_for_each():
    rows = own_rows(summarize(CASES / "several-points.txt", key_points=THE_THREE, flat=True))
    assert [sum(row in own for own in rows) for row in range(21)] == [1] * 18 + [2, 3, 3]


def test_praise_that_opens_with_nothing_is_no_complaint():
    summary = summarize(CASES / "nothing-but-praise.txt")
    praise, complaints = {18, 19, 20}, {22, 24, 25}
    assert not any(rows & praise and rows & complaints for rows in subtree_rows(summary))


def test_a_bare_mention_is_no_complaint_but_half_of_a_mixed_sentence_is():
    said = ["The restaurant was mediocre.", "Lovely room but the restaurant was mediocre.", "The room was small."]
    said += ["We didn't eat in the hotel restaurant.", "We had a single room.", "Great staff.", "Lovely view."]
    frame = pd.DataFrame({"text": ["Mediocre restaurant", "The room was small"], "side": "negative"})
    summary = summarize(said, key_points=frame, flat=True)
    assert own_rows(summary) == own_rows(summarize(said, key_points=summary, judge="none")) == [{0, 1}, {2}]


def test_a_recount_goes_by_the_stored_doubts_and_reads_them_if_there_are_none(tmp_path):
    said = ["The restaurant was mediocre.", "The food in the restaurant was poor.", "Great staff.", "Lovely view."]
    frame = pd.DataFrame({"text": ["Mediocre restaurant"], "side": "negative"})
    summarize(said, key_points=frame).save(tmp_path)
    saved = kpa.Summary.load(tmp_path)

    def scores(doubts):
        again = summarize(said, key_points=replace(saved, sentence_doubts=doubts))
        return {match.row: match.score for match in again.matches}

    assert scores(saved.sentence_doubts) == scores(()) == {match.row: match.score for match in saved.matches}
    doubted = scores(((0.5, 1.0), *saved.sentence_doubts[1:]))
    assert doubted[0] < scores(())[0] and doubted[1] == scores(())[1]


def test_a_complaint_has_its_allowance_only_while_sides_are_read():
    said = ["The restaurant was mediocre.", "We didn't eat in the hotel restaurant.", "Great staff.", "Lovely view."]
    first = summarize(said, key_points=pd.DataFrame({"text": ["Mediocre restaurant"], "side": "negative"}))
    [(code, [head])] = first.coding.heads.items()

    def logits(allowance, **options):
        coding = replace(first.coding, heads={code: (replace(head, allowance=allowance),)})
        again = summarize(said, key_points=replace(first, coding=coding), threshold=0.01, **options)
        return logit([match.score for match in again.matches if match.row < 2])

    plain = logits(0, sides="never")
    assert head.allowance > 0
    assert plain - logits(head.allowance, sides="never") == pytest.approx([head.allowance] * 2, abs=0.01)
    assert plain - logits(0) == pytest.approx([0, WITHOUT_SIDE], abs=0.01)


def test_a_title_is_neither_praise_nor_complaint_and_a_bare_answer_follows_its_rating():
    said = ["Check deposit\nThe camera won't focus when I scan a check.", "Deposit", "Depositing checks works well."]
    frame = pd.DataFrame({"text": ["Check deposit works perfectly"], "side": "positive"})
    for stars, rows in ([1, 1, 5], {2}), ([3, 3, 5], {1, 2}), ([5, 1, 5], {0, 2}):
        summary = summarize({"text": said, "stars": stars}, key_points=frame, rating_scale="1..5")
        assert own_rows(summary) == [rows]


def test_a_sentence_of_two_words_is_no_title():
    frame = pd.DataFrame({"text": ["The location is central"], "side": "positive"})
    assert own_rows(summarize(["Central location. Nice bar.", "Rude staff."], key_points=frame)) == [{0}]


def test_a_note_on_some_parts_names_them(caplog):
    table = {"text": ["The bus is late", "Parking is dear"], "area": ["north", "south"]}
    summarize(table, key_points=["The bus is late"], split_by="area")
    assert "In 'south': Almost no comment matches" in caplog.text


def test_a_comparison_in_where_is_refused():
    with pytest.raises(kpa.KpaError, match="knows only = and !="):
        summarize({"text": THE_THREE, "stars": [1, 2, 3]}, key_points=THE_THREE, where="stars<=2")


def test_one_doctor_is_not_another():
    summary = summarize(CASES / "named-person.txt", key_points=["Dr Aaa is amazing"])
    assert own_rows(summary) == [{0, 1, 2}]


@pytest.mark.parametrize(("source_row", "kind", "competes"), [(0, THEME, False), (None, THEME, True), (0, POINT, True)])
def test_a_point_is_no_rival_of_an_extracted_theme(source_row, kind, competes):
    counting = counting_of("several-points.txt")
    points = [KeyPoint(0, "Buses", kind=kind, source_row=source_row), KeyPoint(1, THE_THREE[0], kind=POINT)]
    first, second = counting.with_heads([Entry(point, new_heads(point)) for point in points])
    alone, beside = (counting.scores(counting.with_rivals(first, all_)) for all_ in ([first], [first, second]))
    late = counting.scores(counting.with_rivals(second, [first, second])) > 0.5
    assert late.any() and (beside[late].sum() < alone[late].sum()) == competes


def test_one_wording_is_counted_more_strictly_as_a_theme_than_as_a_point():
    counting = counting_of("several-points.txt")
    point = KeyPoint(0, "Buses", kind=POINT)
    (judged,) = counting.with_heads([Entry(point, new_heads(point))])
    entries = judged, Entry(replace(point, kind=THEME), judged.heads)
    as_point, as_theme = (counting.scores(counting.with_rivals(entry, [entry])).sum() for entry in entries)
    assert as_theme < as_point


@pytest.mark.parametrize(("side", "competes"), [(None, True), ("negative", False)])
def test_a_theme_is_no_rival_of_an_extracted_point_with_a_side(side, competes):
    settings = Settings(text_column="text", sides="always")
    comments = read_comments(read_table(CASES / "several-points.txt"), settings)
    counting = Summarizer(Models(settings, None, progress=False, shared=False), CodeFrame()).counting(comments)
    points = [KeyPoint(0, THE_THREE[0], kind=POINT, side=side, source_row=0), KeyPoint(1, "Buses", kind=THEME)]
    first, second = counting.with_heads([Entry(point, new_heads(point)) for point in points])
    alone, beside = (counting.scores(counting.with_rivals(first, all_)) for all_ in ([first], [first, second]))
    assert alone.sum() > 0
    assert (beside.sum() < alone.sum()) == competes


def test_the_question_gives_a_bare_answer_its_meaning():
    answers = ["The breakfast", "The pool", "The beds", "Parking", "The view"]
    table = {"comment": answers * 2, "asked": ["What was good?"] * 5 + ["What could be better?"] * 5}
    summary = summarize(
        table, key_points=["The breakfast was good", "The breakfast was poor"], question="asked", flat=True
    )
    assert own_rows(summary) == [{0}, {5}]


OTHER_MATTERS = ["My bins were not collected.", "The school is full.", "Protect the bats.", "The pool is cold."]


@pytest.mark.parametrize(
    ("question", "key_point", "making_it"),
    [
        (
            "Do you agree that the road should be funded by developers?",
            "Developers should fund the road",
            ["Yes, absolutely.", "Of course they should.", "Developers must pay for the road."],
        ),
        ("How can we improve public transport?", "Improve public transport", ["Public transport must get better"]),
        ("How was the parking?", "Parking", ["Could be better", "It takes ages to find a space"]),
    ],
)
def test_a_leading_question_counts_for_its_answers_and_not_for_other_matters(question, key_point, making_it):
    summary = summarize([*making_it, *OTHER_MATTERS], key_points=[key_point], question=question)
    assert own_rows(summary) == [set(range(len(making_it)))]


def test_of_several_questions_one_about_a_theme_gives_it_most_of_its_answers():
    answers = ["Too expensive", "Could be better", "Never had a problem", "It takes ages"]
    table = {"comment": answers * 2, "asked": ["How was the parking?"] * 4 + ["How was breakfast?"] * 4}
    summary = summarize(table, key_points=["Parking", "Breakfast"], question="asked", flat=True)
    parking, breakfast = own_rows(summary)
    assert parking == {0, 1, 2, 3} and {5, 6, 7} <= breakfast <= {4, 5, 6, 7}


def test_an_unmatched_comment_names_its_nearest_key_point():
    comments = ["The bus is always late", "The seats are too narrow", "n/a"]
    unmatched = summarize(comments, key_points=THE_THREE, flat=True).unmatched_frame()
    assert unmatched["nearest_key_point"].tolist() == ["The seats are dirty", ""]
    assert 0 < unmatched["nearest_score"][0] < 0.5


@pytest.fixture(scope="module")
def austin(data_dir):
    key_points = [
        "We need mass transit to the airport",
        "Improve public transport",
        "Fix the roads",
        "Lower property taxes",
    ]
    comments = read_table(data_dir("comments") / "austin.csv").columns["Comment"]
    near = [text for text in comments if re.search("transit|airport|roads and", text, re.I)]
    summary = summarize(near, key_points=key_points, flat=True)
    return [[summary.texts[row] for row in rows] for rows in own_rows(summary)]


def test_a_detail_is_needed(austin):
    assert len(austin[0]) >= 5
    assert all("airport" in text.lower() or "abia" in text.lower() for text in austin[0])


def test_two_requests_in_one_breath_count_twice(austin):
    assert all(any("FIX THE ROADS AND LOWER PROPERTY TAXES" in text for text in texts) for texts in austin[2:])


def test_an_extracted_point_counts_as_the_same_words_supplied():
    counting = counting_of("several-points.txt")

    def scores(source_row):
        points = [KeyPoint(id, text, kind=POINT, source_row=source_row) for id, text in enumerate(THE_THREE)]
        entries = counting.with_heads([Entry(point, new_heads(point)) for point in points])
        return [counting.scores(counting.with_rivals(entry, entries)).tolist() for entry in entries]

    assert scores(0) == scores(None)


def test_a_label_in_title_case_is_no_persons_name():
    comments = ["The doctor explained everything clearly", "The food was cold", "Parking is expensive"]
    assert own_rows(summarize(comments, key_points=["Doctor Explained Clearly And Communicated Well"])) == [{0}]


def test_ratings_decide_the_sides_in_a_recount_too_where_the_model_cannot_read_the_language():
    said = ["Das Zimmer war sehr sauber", "Das Frühstück war leider kalt", "Wir waren drei Nächte dort"]
    table = {"comment": 4 * said, "rating": 4 * ["5", "1", "3"]}
    first = summarize(table, model="default", judge="none")
    assert summarize(table, key_points=first, judge="none").sentence_sides == first.sentence_sides
    assert first.sentence_sides[:3] == ("positive", "negative", "neutral")


def test_weights_that_suit_the_file_suit_each_of_its_parts(tmp_path):
    table = {"comment": 3 * THE_THREE, "w": 3 * ["1,250"] + 3 * ["0,875"] + 3 * ["0"], "group": list("aaabbbccc")}
    options = {"text_column": "comment", "weight_column": "w", "compare_by": np.array(["group", "w"])}
    parts = summarize(table, key_points=THE_THREE, split_by="group", **options)
    assert [Population.of(part).weights.sum() for part in parts.values()] == [3.75, 2.625, 0]
    parts["c"].save(tmp_path)
    assert "NaN" not in (tmp_path / "summary.json").read_text(encoding="utf-8")


def test_a_wrong_code_is_named_by_its_row_in_the_file_and_not_in_a_part():
    table = {"comment": 2 * THE_THREE, "codes": 5 * [""] + ["nonsense"], "group": list("aaabbb")}
    with pytest.raises(kpa.KpaError, match="data row 6"):
        summarize(table, text_column="comment", key_points=THE_THREE, coded_column="codes", split_by="group")


def test_the_order_of_rows_does_not_choose_the_question_of_a_coded_comment():
    table = {
        "comment": ["Price", "Price", "Late"],
        "asked": ["Likes?", "Dislikes?", "Likes?"],
        "codes": ["Cost", "", ""],
    }
    options = {"text_column": "comment", "question": "asked", "coded_column": "codes", "key_points": ["Cost"]}
    forth, back = (summarize({name: cells[::step] for name, cells in table.items()}, **options) for step in (1, -1))
    assert forth.coding.heads == back.coding.heads


def test_an_extracted_entry_is_still_one_when_it_is_fitted_to_another_model():
    point = KeyPoint(0, "Buses", kind=THEME, was_extracted=True)
    entry, saved = Entry(point, new_heads(point), ("K1",)), SimpleNamespace(coding=SimpleNamespace(space="old"))
    [refitted] = supplied_entries(CodeFrame((entry,), saved), SimpleNamespace(space="new"), None)
    assert refitted.point.was_extracted and not refitted.continues


def test_what_many_answer_word_for_word_is_a_key_point_but_not_the_name_under_their_messages():
    comments = read_table(Path(__file__).parents[2] / "examples" / "library-survey.csv").columns["comment"]
    signed = [f"{comment}\nSarah" for comment in comments[:12]]
    summary = summarize([*signed, *comments[12:], *["WFH"] * 15], judge="none")
    counts = {one.text: one.comments for one in summary.key_points}
    assert counts["WFH"] >= 15 and "Sarah" not in counts


def test_a_heading_gives_its_side_to_a_bare_subject_in_a_recount_too():
    comments = ["Liked:\nThe garden\nDisliked:\nThe towels", "Pros: The towels. Cons: The garden\n\nThe balcony"] * 5
    summary = summarize(comments)
    assert summary.sentence_sides[:5] == ("positive", "negative", "positive", "negative", None)
    assert {point.text for point in summary.key_points} >= {"The garden", "The towels"}
    assert summarize(comments, key_points=summary, extend=True).sentence_sides == summary.sentence_sides


def test_a_common_item_of_lists_is_a_key_point_and_shows_its_sides():
    lists = ["What I liked:\n- The templates\nWhat I didn't like:\n- The mobile app", "Pros:\n- The mobile app"]
    table = summarize([*lists * 20, *["Too expensive", "I love it"] * 10]).key_points_frame().set_index("text")
    sides = table.loc[["The templates", "The mobile app"], ["side_positive_comments", "side_negative_comments"]]
    assert sides.to_numpy().tolist() == [[20, 0], [20, 20]]


def test_ratings_give_no_sides_to_answers_that_complain_whatever_the_rating():
    faults = ["The room is dirty", "The food is cold", "The staff are rude", "The wifi is slow", "The bed is hard"]
    praise = ["The room is clean", "The food is tasty", "The staff are kind", "The wifi is fast", "The bed is cosy"]
    faults = [
        f"{fault} {when}" for when in ("at night", "at weekends", "in winter", "in May", "now") for fault in faults
    ]
    ratings = [1] * 20 + [5] * 5
    mixed = {"comment": faults[:20] * 2 + praise + faults[20:], "rating": [1] * 20 + ratings + [1] * 5}
    assert not summarize({"comment": faults, "rating": ratings}, judge="none", scorer="bininc").sentence_sides
    assert summarize(mixed, judge="none", scorer="bininc").sentence_sides


def test_every_question_that_many_letters_quote_is_named_and_can_be_left_unread():
    asked = ["Do you agree with the new homes by the river?", "Should the developers pay for the new road to town?"]
    table = Table({"text": [f"Q1. {asked[0]}\nIt floods {times} times.\nQ2. {asked[1]}" for times in range(20)]})
    [note] = read_comments(table, Settings(text_column="text")).notes
    assert all(repr(question) in note for question in asked)
    comments = read_comments(table, Settings(text_column="text", non_answer=tuple(asked)))
    assert len(comments.sentences) == 20 and not comments.notes


def test_a_templates_headings_get_a_note_whose_advice_works():
    table = Table({"text": [f"### Bug\n\nPage {number} hangs\n\n### Version\n\n2.4" for number in range(20)]})
    [note] = read_comments(table, Settings(text_column="text")).notes
    assert "'### Bug', '### Version'" in note
    read = read_comments(table, Settings(text_column="text", non_answer=("### Bug", "### Version")))
    assert not read.notes and len(read.sentences) == 20


def test_a_label_before_an_answer_gets_a_note_whose_advice_works():
    advice = [f"Hire {number} more" for number in range(19)] + ["n/a"]
    table = Table({"text": [f"Long hours\nAdvice to management: {one}" for one in advice]})
    [note] = read_comments(table, Settings(text_column="text")).notes
    assert "have 'Advice to management:'" in note
    read = read_comments(table, Settings(text_column="text", non_answer=("advice to management:",)))
    assert not read.notes and {text for _, text in read.sentence_texts()} == {"Long hours", *advice[:-1]}


@pytest.mark.parametrize(("column", "side"), [("Cons", "negative"), ("review_pros", "positive"), ("Comment", None)])
def test_a_columns_name_gives_its_side_to_what_has_none(column, side):
    table = {column: ["The car park", "We arrived on a Tuesday", "Cons: the lift"]}
    frame = pd.DataFrame({"text": ["Parking is hard"], "side": "negative"})
    first = summarize(table, key_points=frame)
    assert first.sentence_sides == summarize(table, key_points=first).sentence_sides == (side, side, "negative")


def test_copies_of_one_letter_get_a_note():
    letters = [f"I am writing to object to the new traffic order. Reference {number}." for number in range(20)]
    [note] = read_comments(Table({"text": letters}), Settings(text_column="text")).notes
    assert note.startswith("20 comments share the words 'I am writing")
    assert not read_comments(Table({"text": letters[1:]}), Settings(text_column="text")).notes


@pytest.mark.parametrize(
    ("options", "most"), [({}, 6), ({"max_key_points": 3}, 3), ({"key_points": ["Kia"], "extend": True}, 6)]
)
def test_a_file_of_names_keeps_its_commonest(options, most):
    makes = {"Toyota": 40, "Honda": 30, "Ford": 28, "Nissan": 14, "Kia": 12, "Tesla": 9}
    summary = summarize([make for make, times in makes.items() for _ in range(times)], **options)
    assert {one.text: one.comments for one in summary.key_points} == dict(list(makes.items())[:most])


def test_a_name_that_many_give_is_not_counted_as_a_like_one_but_a_synonym_is():
    def counts(answers):
        summary = summarize([answer for answer, times in answers.items() for _ in range(times)])
        return {one.text: one.comments for one in summary.key_points}

    shops = {"Tesco": 50, "Aldi": 46, "Sainsbury's": 42, "Lidl": 38, "Asda": 34, "Morrisons": 30, "Waitrose": 26}
    assert counts(shops) == shops
    assert sorted(counts({"Immigration": 25, "Immigrants": 10, "Housing": 15}).values()) == [15, 35]
    assert sorted(counts({"Price": 30, "Prices": 12, "Quality": 25, "Delivery": 20}).values()) == [20, 25, 42]


def test_an_acronym_counts_however_it_is_typed():
    said = ["the nhs is falling apart", "THE NHS IS FALLING APART", "nhs", "hr never answer emails", "More buses"]
    assert own_rows(summarize(said, key_points=["NHS", "HR"])) == [{0, 1, 2}, {3}]
    assert own_rows(summarize(["The NHS is falling apart", "More buses"], key_points=["nhs"])) == [{0}]


def test_a_codebooks_numbers_stay_in_its_labels_and_cost_no_matches():
    said, labels = ["It costs too much", "Rude staff", "The staff were rude"], ["Too expensive", "Staff are rude"]
    numbered = [f"{101 + place}. {label} (general)" for place, label in enumerate(labels)]
    summary = summarize(said, key_points=numbered)
    assert [point.text for point in summary.key_points] == numbered
    assert summary.matches == summarize(said, key_points=labels).matches == summarize(said, key_points=summary).matches
    assert own_rows(summary) == [{0}, {1, 2}]


def test_a_definitions_words_to_the_coder_change_no_match():
    said = ["It costs too much", "The staff were rude", "More buses", "I like the new park"]

    def matches(description):
        frame = pd.DataFrame({"text": ["Price"], "description": [description]})
        return summarize(said, key_points=frame).matches

    assert matches("Respondent mentions high costs. Do not use for fines.") == matches("high costs.") != ()


def test_a_long_definition_loses_none_of_its_labels_plain_matches():
    said = ["Old people", "My pension", "Getting older", "Better buses", "More parks", "Crime in town"]
    definition = (
        "People raised issues to do with later life, such as whether they will be able to stop working and what "
        "they will live on. We have counted both hopes and fears."
    )
    frame = pd.DataFrame({"text": ["Retirement / old age"], "description": [definition]})
    assert own_rows(summarize(said, key_points=frame)) == [{0, 1, 2}]


def test_a_description_narrows_its_label():
    said = ["Parking costs too much", "The parking fees are a rip-off", "Parking is easy to find", "More parks"]
    frame = pd.DataFrame({"text": ["Parking"], "description": ["It is too expensive"]})
    assert own_rows(summarize(said, key_points=frame)) == [{0, 1}]


def test_a_word_is_not_taken_for_the_acronym_with_its_letters():
    said = ["We need more hearing aids", "This led to long delays", "AIDS is spreading", "Fit LED lighting"]
    assert own_rows(summarize(said, key_points=["AIDS", "LED lighting"])) == [{2}, {3}]


@pytest.mark.parametrize(("usual", "stray"), [("con", "pro"), ("pro", "con")])
def test_a_common_answer_is_on_the_side_that_gives_it_most(usual, stray):
    comments = read_table(Path(__file__).parents[2] / "examples" / "library-survey.csv").columns["comment"][:40]
    table = {"comment": [*comments, *["Obviously"] * 21], "stance": [*["pro", "con"] * 20, *[usual] * 20, stray]}
    [point] = [one for one in summarize(table).key_points if one.text == "Obviously"]
    assert point.side in (usual, None) and point.comments >= 20


def test_the_judge_is_asked_twice_as_much_about_a_supplied_key_point_as_about_an_extracted_one():
    comments = THE_THREE * 9 + [f"I take route {route}" for route in range(90)]
    extracted, supplied = (summarize(comments, key_points=frame, max_key_points=3) for frame in (None, THE_THREE))
    for summary, asked in (extracted, 40), (supplied, 80):
        assert {len(head.judged_answers) for heads in summary.coding.heads.values() for head in heads} == {asked}
