"""A consultation: a closed question, and the reasons for its answer."""

from dataclasses import replace

import pandas as pd
import pytest

import kpa
from kpa.coding.ratings import read_ratings
from kpa.frame.settings import Settings
from kpa.pipeline.columns import warn_of_unused_sides
from kpa.report import page
from kpa.review.desk import Desk
from kpa.tables.table import Table

FOR = [f"The air will be {word}" for word in ("cleaner", "much cleaner", "cleaner at last", "far cleaner", "fresher")]
AGAINST = [f"Shops will {word}" for word in ("close", "close down", "have to close", "soon close", "shut")]
LETTER = "I object to the closure of Mill Street to all motor traffic."
VOTES = ["Support"] * 5 + ["Strongly oppose"] * 5 + ["Oppose", "Oppose", "Don't know"]
ANSWERS = {"view": VOTES, "why": [*FOR, *AGAINST, "Bananas are yellow", "", "Pears are green"]}
FRAME = pd.DataFrame({"text": ["The air will be cleaner", "Shops will close"], "side": ["support", "Strongly oppose"]})


def summarize(table, **options):
    return kpa.summarize(table, text_column="why", progress=False, **{"judge": "none", "flat": True, **options})


@pytest.mark.parametrize(
    ("scale", "sides"),
    [
        ("Strongly oppose,Oppose,Unsure,Support,Strongly support", ["oppose", "oppose", None, "support", "support"]),
        ("Support,Unsure,Oppose", ["support", None, "oppose"]),
        ("Oppose,Neutral,Support,Strongly support", ["oppose", None, "support", "support"]),
        ("Against,Leaning against,Leaning for,For", ["against", "against", "for", "for"]),
    ],
)
def test_a_stated_scale_of_stances_keeps_their_names(scale, sides):
    ratings = read_ratings(scale.split(","), "view", scale)
    assert ratings.sides == sides
    assert "--rating-scale" not in " ".join(ratings.notes)


def test_a_side_may_be_given_as_the_column_has_it():
    summary = summarize(ANSWERS, side_column="view", key_points=FRAME)
    assert [(point.side, point.comments) for point in summary.key_points] == [("support", 5), ("oppose", 5)]
    assert not any("No sentence is on the side" in note for note in summary.notes)


def test_a_review_reads_such_a_side_as_a_rerun_does(tmp_path):
    summarize(ANSWERS, side_column="view", key_points=FRAME).save(tmp_path)
    sheet = tmp_path / "key_points.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",support,", b",Strongly oppose,"))
    assert [point.side for point in Desk(tmp_path).frame.key_points] == ["oppose", "oppose"]


def test_the_vote_stands_beside_the_totals_of_the_matched_comments(tmp_path):
    summary = summarize(ANSWERS, side_column="view", key_points=FRAME[:1])
    vote = "All rows, matched or not: 5 support, 7 oppose, 1 with no stance."
    summary.save(tmp_path)
    assert vote in str(summary) and vote in (tmp_path / "report.html").read_text(encoding="utf-8")
    weighted = replace(summary, settings=replace(summary.settings, weight_column="w"), columns={"w": ["2"] * 13})
    assert "matched or not, without weights: 5 support" in str(weighted)
    assert vote in page.render_index({"north": summary}, "area", {"north": "north/report.html"})


def test_a_stated_scale_that_gives_no_sides_gets_a_note():
    wishes = [f"We need more {what}" for what in ("buses", "trains", "trams", "parks", "trees", "bins")]
    table = {"vote": ["Yes"] * 6 + ["No"] * 6, "why": wishes + [f"{wish} here" for wish in wishes]}
    summary = summarize(table, side_column="vote", rating_scale="No,Yes")
    assert sum("leave out --rating-scale" in note for note in summary.notes) == 1


def test_so_do_ratings_that_give_none():
    wishes = [f"We need more {what}" for what in ("buses", "trains", "trams", "parks", "trees", "bins")]
    summary = summarize({"rating": ["5"] * 6 + ["1"] * 6, "why": wishes + [f"{wish} here" for wish in wishes]})
    [note] = [note for note in summary.notes if note.startswith("Sides are not told apart")]
    assert "--sides always" in note and "--rating-scale" not in note


@pytest.mark.parametrize(
    ("columns", "options", "is_named"),
    [
        ({"why": "ab", "view": ["Strongly support", "Oppose"]}, {}, True),
        ({"view": ["Yes", "No"], "why": "ab"}, {}, True),
        ({"visit": ["Good", "Poor"], "why": "ab", "view": ["For", "Against"]}, {}, True),
        ({"view": ["Yes", "No"], "ward": "xy", "why": "ab"}, {}, False),
        ({"view": ["Support", "Billing"], "why": "ab"}, {}, False),
        ({"view": ["For", "Against"], "why": "ab"}, {"sides": "never"}, False),
        ({"view": ["For", "Against"], "why": "ab"}, {"side_column": "view"}, False),
        ({"view": ["Yes", "No"], "why": "ab"}, {"compare_by": ("view",)}, False),
    ],
)
def test_a_column_of_stances_that_is_not_used_is_named(columns, options, is_named, caplog):
    table = Table({name: list(cells) for name, cells in columns.items()})
    warn_of_unused_sides(table, ["why"], Settings(**options))
    assert ("If column 'view' holds the stances" in caplog.text) == is_named


@pytest.mark.parametrize(
    ("columns", "is_named"),
    [
        ({"visit": ["Very good", "Poor"], "why": "ab"}, True),
        ({"visit": ["Very good", "Poor"], "ward": "xy", "why": "ab"}, False),
        ({"visit": ["1", "5"], "why": "ab"}, False),
        ({"visit": ["1 - Poor", "5 - Very good"], "why": "ab"}, True),
    ],
)
def test_ratings_in_words_right_before_the_comments_are_named(columns, is_named, caplog):
    warn_of_unused_sides(Table({name: list(cells) for name, cells in columns.items()}), ["why"], Settings())
    assert ("the ratings in column 'visit'" in caplog.text) == is_named


def test_stances_as_numbers_are_not_called_worst_and_best():
    (note,) = read_ratings(["1", "-1"], "Stance").notes
    assert "stances from -1 (against) to 1 (for)" in note and "best" not in note


def test_a_frame_may_head_its_sides_stance():
    frame = pd.DataFrame({"key_point": ["The air will be cleaner", "Shops will close"], "stance": [1, 1]})
    summary = summarize({"stance": [1] * 5 + [-1] * 5, "why": FOR + AGAINST}, key_points=frame)
    assert [(point.side, point.comments) for point in summary.key_points] == [("positive", 5), ("positive", 0)]


@pytest.mark.parametrize("table", [{}, {"stance": [1] * 5 + [-1] * 5}])
def test_stances_that_the_comments_lack_stay_the_analysts_own_column(table):
    frame = pd.DataFrame({"key_point": ["Shops will close"], "stance": ["Council agrees"]})
    [point] = summarize({**table, "why": FOR + AGAINST}, key_points=frame).key_points
    assert (point.side, point.comments, point.own_columns) == (None, 5, (("stance", "Council agrees"),))


MOTIONS = {"Motion": ["Close Mill Street"] * 5 + ["Ban cars", "ban  cars", "", "Ban cars", "Ban cars"]}
MOTIONS |= {"ward": list("aaaaabbbbb"), "why": FOR + AGAINST}


def test_a_column_gives_each_part_its_topic():
    parts = summarize(MOTIONS, split_by="ward", topic="motion", key_points=["Shops will close"])
    assert [part.settings.topic.lower() for part in parts.values()] == ["close mill street", "ban cars"]
    alone = summarize(MOTIONS, where=["ward=b"], topic="motion", key_points=["Shops will close"])
    assert alone.settings.topic == "ban cars"
    named = summarize({"why": AGAINST}, topic="ban cars", key_points=["Shops will close"])
    assert [match.score for match in parts["b"].matches] == [match.score for match in named.matches]


def test_a_part_without_a_topic_has_none():
    parts = summarize(MOTIONS, split_by="Motion", topic="Motion", key_points=["Shops will close"])
    assert {part.settings.topic for part in parts.values()} == {"Close Mill Street", "ban cars", None}


@pytest.mark.parametrize("answers", [["Yes", "No"], ["Good", "Poor"], ["1", "2"]])
def test_a_closed_question_of_the_topics_name_holds_no_topics(answers):
    table = {"Parking": answers * 5, "why": FOR + AGAINST}
    parts = summarize(table, split_by="Parking", topic="parking", key_points=["Shops will close"])
    assert [part.settings.topic for part in parts.values()] == ["parking", "parking"]


@pytest.mark.parametrize(("topic", "warns"), [("Motion", True), ("why", False)])
def test_a_column_of_several_topics_leaves_the_topic_as_it_is(topic, warns, caplog):
    assert summarize(MOTIONS, topic=topic, key_points=["Shops will close"]).settings.topic == topic
    assert ("give the column to --split-by" in caplog.text) == warns


@pytest.mark.parametrize(("copies", "notes"), [(6, 1), (4, 0)])
def test_a_count_that_is_mostly_copies_of_one_letter_gets_a_note(copies, notes):
    comments = [*FOR, *AGAINST, *(f"{LETTER} I live at number {number}." for number in range(copies))]
    summary = summarize({"why": comments}, key_points=["I object to closing Mill Street", "Shops will close"])
    start = "The count of 'I object to closing Mill Street' is mostly copies of one sentence: 6 of the 6"
    assert [note.startswith(start) for note in summary.notes] == [True] * notes


def test_a_shared_footer_is_no_copy_of_a_point():
    comments = [f"{text}. This message was sent through the online portal of the council." for text in FOR + AGAINST]
    assert not summarize({"why": comments}, key_points=["Shops will close"]).notes


def test_a_count_of_copies_that_the_judge_granted_is_not_called_unsure():
    comments = [*FOR, *AGAINST, *["Hold a local referendum."] * 4]
    summary = summarize({"why": comments}, key_points=["Hold a local referendum"], judge="auto")
    assert summary.key_points[0].comments == 4 and not summary.notes
