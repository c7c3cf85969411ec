import hashlib
import json
from functools import cache
from pathlib import Path

import pytest

from kpa import KpaError
from kpa.data.comment_sources import source_texts
from kpa.data.frame_files import frame_files, read_frame, reply_groups, written_answers_groups
from kpa.data.stray_groups import stray_groups

CODES = [
    {"code": "a", "kind": "theme", "parent": None, "labels": ["Transport"], "description": None},
    {"code": "a1", "kind": "point", "parent": "a", "labels": ["More buses"], "description": None},
    {"code": "a2", "kind": "point", "parent": "a1", "labels": ["A bus to the airport"], "description": None},
]


def write_frame(file, coded, **more):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"question": "Why?", "needs_question": False, "codes": CODES, "coded": coded} | more))
    return file


@pytest.mark.parametrize(
    ("listed", "marks"),
    [
        ("", {}),
        ("a", {"a": 1}),
        ("a2", {"a": 1, "a1": 1, "a2": 1}),
        ("?a2", {"a": -1, "a1": -1, "a2": -1}),
        ("a ?a2", {"a": 1, "a1": -1, "a2": -1}),
        ("?a a1", {"a": 1, "a1": 1}),
    ],
)
def test_a_code_implies_its_ancestors_and_a_doubt_yields_to_that(tmp_path, listed, marks):
    assert read_frame(write_frame(tmp_path / "town.json", {"Buses": listed})).texts[0].marks == marks


@pytest.fixture
def spans(tmp_path):
    checksum = hashlib.sha256(b"More buses.").hexdigest()
    return write_frame(tmp_path / "town.json", {"1:4:16": "a1"}, source="town", sha256=checksum)


def test_a_span_slices_its_row(spans):
    assert read_frame(spans, lambda _: ["No.", "Hi. More  buses. Bye."]).texts[0].text == "More buses."


@pytest.mark.parametrize("rows", [["No.", "Hi. Less  buses."], ["Hi. More  buses."]])
def test_other_texts_than_were_coded_are_refused(spans, rows):
    with pytest.raises(KpaError, match=r"town\.json.*not the sentences that were coded"):
        read_frame(spans, lambda _: rows)


def test_every_eighth_survey_is_held_out_but_none_of_a_question_pair(tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.data.frame_files.shipped_folder", lambda _: tmp_path)
    for number in range(18):
        file = tmp_path / f"written_answers/frames/{number:02}.json"
        write_frame(file, {"Buses": "a"}, needs_question=number in (7, 8))
    assert [group.name for group in written_answers_groups("validation")] == ["09", "17"]
    train = written_answers_groups("train")
    assert len(train) == 16
    assert [group.name for group in train if group.needs_topic] == ["07", "08"]


def test_a_reply_is_coded_under_each_of_its_questions(tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.data.frame_files.shipped_folder", lambda _: tmp_path)
    questions = {"What is missing?": {"buses": "a1"}, "What is there too much of?": {"buses": "a"}}
    write_frame(tmp_path / "written_replies/frames/town.json", {}, questions=questions)
    groups = reply_groups("written_replies", "train")
    assert {group.topic: group.labels.tolist() for group in groups} == {
        "What is missing?": [[1, 1, 0]],
        "What is there too much of?": [[1, 0, 0]],
    }
    assert all(group.needs_topic for group in groups)


def test_a_stray_answer_is_another_surveys_and_makes_none_of_its_questions_commonest_codes(tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.data.frame_files.shipped_folder", lambda _: tmp_path)
    monkeypatch.setattr("kpa.data.stray_groups.CODES", 2)
    town = {"What is missing?": {"a few more buses": "a1"}, "What else?": {"a tram or two": "a"}}
    write_frame(tmp_path / "written_replies/frames/town.json", {}, questions=town)
    write_frame(tmp_path / "written_replies/frames/zoo.json", {}, questions={"Why?": {"to see owls": "", "fun": ""}})
    missing, other, why = stray_groups("train")
    assert [list(group.arguments.values()) for group in (missing, other)] == [["to see owls"]] * 2
    assert sorted(why.arguments.values()) == ["a few more buses", "a tram or two"]
    assert (missing.topic, missing.needs_topic) == ("What is missing?", True)
    assert list(missing.key_points.values()) == ["Transport", "More buses"]
    assert missing.labels.tolist() == [[0, 0]]


def test_no_frame_uses_the_texts_that_measure_the_models():
    check_set = json.loads((Path(__file__).parents[2] / "benchmarks/check_set.json").read_bytes())
    checked = {f"comments/{Path(entry['file']).stem}": set(entry["rows"]) for entry in check_set["files"]}
    frames = [json.loads(file.read_bytes()) for file in frame_files("coded_comments")]
    assert checked.keys() & {frame["source"] for frame in frames}
    for frame in frames:
        assert "austin" not in frame["source"]
        assert checked.get(frame["source"], set()).isdisjoint(int(span.split(":")[0]) for span in frame["coded"])


def test_every_frame_finds_the_sentences_that_were_coded(data_dir):
    for name in "comments", "labelled", "argkp":
        data_dir(name)
    texts_of = cache(source_texts)
    frames = [read_frame(file, texts_of) for file in frame_files("coded_comments")]
    assert len(frames) >= 30
    assert all(text.text for frame in frames for text in frame.texts)
