"""A review's actions, as every reader of the folder retraces them."""

from dataclasses import replace

import pytest

from kpa.coding.heads import Head
from kpa.errors import KpaError
from kpa.frame import journal, storage
from kpa.frame.decisions import Scores
from kpa.frame.records import Coding
from kpa.frame.steps import Add, Audit, Decide, Delete, Describe, Forecast, Merge, Move
from kpa.frame.supplied import read_frame
from tests.handmade import town

UNDO = ()


@pytest.fixture
def after(tmp_path):
    """The town's frame after some actions, each a step or `UNDO`."""
    summary = town()
    points = tuple(replace(point, counted_as=point.text) for point in summary.key_points)
    coding = Coding({point.code: (Head(point.text),) for point in points})
    storage.write(replace(summary, key_points=points, coding=coding), tmp_path / storage.FILE_NAME)

    def after(*steps):
        for number, step in enumerate(steps):
            journal.append(tmp_path, journal.Action(str(number), () if step == UNDO else (step,)))
        return read_frame(tmp_path)

    return after


def decide(code, matches, comment="Hello"):
    return Decide(code, comment, matches, (comment,))


def test_edits_are_retraced_and_undone_in_order(after):
    frame = after(Add("K4", "Buses"), Move("K1", "K4"), Delete("K2"), Delete("K3"), UNDO, Describe("K1", "Parks", ""))
    assert [(p.code, p.text, p.parent_id) for p in frame.key_points] == [
        ("K1", "Parks", 2),
        ("K3", "The lights are slow", None),
        ("K4", "Buses", None),
    ]
    assert "K2" in frame.used_codes


def test_only_an_entry_that_counts_as_it_did_continues_the_saved_one(after):
    frame = after(Merge("K3", "K2"), Describe("K2", "Traffic", ""), decide("K1", True), Move("K1", "K2"))
    assert [entry.continues for entry in frame.entries] == [(), ("K2", "K3")]


def test_a_merge_joins_decisions_and_forecasts(after):
    scores = {"K2": Scores((0, 1), (0.2, 1.0), known=(1, 2, 3)), "K3": Scores((0, 2), (0.6, 0.4), known=(3,))}
    frame = after(
        decide("K2", False), decide("K3", True), decide("K3", False, "Bye"), Forecast("x", scores), Merge("K3", "K2")
    )
    assert frame.decisions.final == {"Hello": {"K2": True}, "Bye": {"K2": False}}
    assert frame.decisions.forecasts == {"K2": Scores((0, 1, 2), (0.6, 1.0, 0.4), known=(1, 3))}


def test_a_no_to_one_part_of_a_merge_leaves_the_others_match(after):
    said = ["The parks are lovely.", "Red lights last forever.", "Traffic is bad. Too many cars."]
    noes = [decide("K3", False, comment) for comment in said]
    frame = after(*noes, decide("K1", False, said[1]), Move("K3", ""), Merge("K3", "K1"))
    assert frame.decisions.final == {said[1]: {"K1": False}, said[2]: {"K1": False}}


def test_a_no_to_one_part_of_a_merge_leaves_a_match_under_the_other(after):
    assert after(decide("K1", False, "Red lights last forever."), Merge("K1", "K2")).decisions.final == {}


@pytest.mark.parametrize(
    ("edit", "stays"),
    [(Delete("K3"), False), (Move("K3", "K1"), False), (Merge("K3", "K1"), False), (Delete("K1"), True)],
)
def test_an_audit_asks_again_for_a_parent_once_its_ticked_child_has_left(after, edit, stays):
    none = dict.fromkeys(["K1", "K2", "K3"], False)
    audited = after(Audit("Hello", none | {"K3": True}), Audit("Bye", none), edit).decisions.audited
    assert ("K2" in audited["Hello"], audited["Bye"]["K2"]) == (stays, False)


def test_the_last_word_stands_and_only_what_was_taught_is_learned(after):
    frame = after(decide("K1", True), Audit("Hello", {"K1": False, "K2": False}), decide("K2", True))
    assert frame.decisions.final == {"Hello": {"K1": False, "K2": True}}
    assert [[answer.value for answer in entry.heads[0].answers] for entry in frame.entries] == [[0], [], []]


def test_a_damaged_line_is_named(after, tmp_path):
    (tmp_path / journal.FILE_NAME).write_text("nonsense\n")
    with pytest.raises(KpaError, match=r"Line 1 of .*review\.jsonl is damaged"):
        after(decide("K1", True))


def test_a_merge_in_the_sheet_waits_for_an_unsaved_move_under_that_key_point(after):
    merged = replace(after(), merged_codes=frozenset({"K3", ""}))
    assert journal.retraced(merged, [journal.Action("0", (Move("K1"),))]).entries
    with pytest.raises(KpaError, match="The sheet merges K3"):
        journal.retraced(merged, [journal.Action("0", (Move("K1", "K3"),))])
