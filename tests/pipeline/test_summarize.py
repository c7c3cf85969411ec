"""The whole pipeline, with the default models."""

import csv
import json
import random
import re
import socket
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest

import kpa
from benchmarks import pointed_questions
from kpa.cli import main
from kpa.data.opinions import roast_reviews
from kpa.frame.result import subtree_rows
from kpa.runtime.folders import shipped_folder
from kpa.tables.writing import write_csv
from kpa.text.sampling import stable_sample

EXAMPLE = Path(__file__).parents[2] / "examples" / "library-survey.csv"
FRAME = pd.read_csv(EXAMPLE, dtype=str, keep_default_na=False)
COMMENTS = FRAME["comment"].tolist()
ROOMS = [
    f"{subject} {verb}"
    for subject in ("The room", "Our room", "My room")
    for verb in ("was {}.", "was very {}.", "was really {}!", "looked {}.")
]
REVIEWS = [text.format(word) for word in ("clean", "dirty") for text in ROOMS]


def summarize(comments, **options):
    """With the quick choices, unless the test is about the others."""
    return kpa.summarize(comments, progress=False, **{"scorer": "bininc", "sides": "never", "judge": "none", **options})


def tree(summary):
    return [(point.text, point.parent_id, point.comments, point.subtree_comments) for point in summary.key_points]


def find(summary, pattern):
    return [point for point in summary.key_points if re.search(pattern, point.text, re.I)]


@pytest.fixture(scope="module")
def summary():
    return summarize(COMMENTS, scorer="auto", judge="auto")


def test_a_point_for_which_there_is_no_room_still_counts_for_the_one_above_it():
    said = ["The food is bad", "The food was awful", "Bad food", "The food is poor", "Terrible food", "Awful food here"]
    said += ["The fries were soggy", "Soggy fries", "My fries came soggy", "The fries are soggy"]
    said += ["Parking is too expensive", "Parking costs too much", "Expensive parking", "The parking fees are too high"]
    said += ["Parking is overpriced", "It costs too much to park"]
    food, parking = sorted(summarize(said, scorer="auto", max_key_points=2).key_points, key=lambda p: -p.comments)
    assert any("fries" in text for text in food.other_wordings) and (food.comments, parking.comments) == (10, 6)


def test_the_example_gives_its_themes_in_peoples_own_words(summary):
    for theme in ("hours|open", "parking", "wi-?fi|computer", "staff|librarian", "book", "quiet|nois"):
        assert find(summary, theme), theme
    assert any(point.parent_id is not None for point in summary.key_points)
    for point in summary.key_points:
        assert re.sub(r"\W", "", point.text.lower()) in re.sub(r"\W", "", COMMENTS[point.source_row].lower())
    assert (summary.counts.rows, summary.counts.skipped) == (170, 4)


def test_without_a_judge_matches_are_exactly_the_pairs_that_the_matcher_accepts():
    summary = summarize(COMMENTS, key_points=["More parking", "The wifi is slow"], judge="none")
    matcher = kpa.Matcher.from_pretrained()
    sentences = [COMMENTS[span.row][span.start : span.end] for span in summary.sentences]
    scores = matcher.score(sentences, [point.text for point in summary.key_points])
    accepted = {
        (summary.sentences[at].row, summary.sentences[at].start, id)
        for at, id in np.argwhere(scores >= matcher.threshold)
    }
    assert {(match.row, match.start, match.key_point_id) for match in summary.matches} == accepted


def test_neither_order_nor_container_changes_the_summary(summary):
    shuffled = random.Random(0).sample(COMMENTS, len(COMMENTS))
    assert tree(summarize(pd.Series(shuffled).replace("", None), scorer="auto", judge="auto")) == tree(summary)
    column = datasets.Dataset.from_dict({"text": shuffled})["text"]
    assert tree(summarize(column)) == tree(summarize(iter(COMMENTS)))


def test_duplicates_count_but_do_not_crowd_out_key_points():
    summary = summarize(COMMENTS + ["Bring back the fish tank!"] * 500, max_key_points=8)
    assert len(summary.key_points) == 8
    assert [point.comments // 10 for point in find(summary, "fish")] == [50]
    assert find(summary, "parking")


def test_twenty_comments_are_enough_and_a_few_are_not():
    assert summarize(COMMENTS[:20]).key_points
    assert len(summarize(["The bus is late"] * 20).key_points) == 1
    with pytest.raises(kpa.KpaError, match="Too few comments to summarise: 2 in 32 rows"):
        summarize(["n/a"] * 30 + ["Late bus", "Dirty bus"])


def test_a_small_survey_has_the_points_that_no_two_people_put_alike():
    survey = pointed_questions.Survey.read(pointed_questions.FOLDER / "dev/university-module-evaluation.json")
    marks, nodes = survey.marks[:60], subtree_rows(summarize(survey.table["comment"][:60], judge="auto"))
    found = {marks[sorted(rows)].sum(axis=0).argmax() for rows in nodes if marks[sorted(rows)].mean(axis=0).max() > 0.5}
    assert len(found) >= 7  # of 16 codes; the matcher alone yields 3


def test_keys_struck_at_random_make_no_key_point(data_dir):
    summary = kpa.summarize(data_dir("comments") / "football.csv", judge="none", progress=False)
    single_words = {point.text for point in summary.key_points if " " not in point.text}
    assert "Safety" in single_words
    assert not any(re.search("sdf|jf|fdg", word.lower()) for word in single_words)


def test_a_real_word_that_one_person_wrote_may_name_what_several_say():
    stored = json.loads((shipped_folder("data_scripts") / "written_facts/dev/coping-with-stress.json").read_bytes())
    ((question, answers),) = stored["questions"].items()
    summary = kpa.summarize(list(answers), question=question, progress=False)
    assert {"Prayer", "Journaling", "Cleaning"} & {point.text for point in summary.key_points}


def test_a_small_file_with_themes_makes_no_key_point_of_a_poor_wording(data_dir):
    data_dir("labelled")
    reviews = stable_sample((one.text for one in roast_reviews("train") if one.domain == "coursera"), 50)
    summary = summarize(reviews)
    points = [point.text for point in summary.key_points if point.kind == "point"]
    anecdotes = [text for text in points if re.search(r"\b(I|me|my)\b", text)]
    assert len(points) >= 12 and len(anecdotes) <= 6  # the poor wordings would make 16 anecdotes


def test_granularity_and_least_count_steer_extraction():
    coarse, fine = (summarize(COMMENTS, granularity=level) for level in ("coarse", "fine"))
    assert len(coarse.key_points) < len(fine.key_points)
    assert min(point.comments for point in summarize(COMMENTS, min_count=8).key_points) >= 8


def test_rethresholding_counts_as_a_stricter_run_would(summary):
    again = summarize(COMMENTS, key_points=summary, judge="auto", strictness="strict")
    assert summary.rethreshold("strict").matches == again.matches
    assert len(again.matches) < len(summary.matches)


def test_an_edited_key_points_file_keeps_its_tree_and_counts(summary, tmp_path):
    summary.save(tmp_path)
    with (tmp_path / "key_points.csv").open("a", encoding="utf-8") as file:
        file.write(",,,Build a swimming pool on the moon\n")
    again = summarize(COMMENTS, key_points=tmp_path / "key_points.csv", judge="auto")

    def by_text(of):
        return {
            text: (parent is not None and of.key_points[parent].text, *counts) for text, parent, *counts in tree(of)
        }

    assert by_text(again) == by_text(summary) | {"Build a swimming pool on the moon": (False, 0, 0)}
    assert {point.source_row for point in again.key_points} == {None}
    again.save(tmp_path / "again")
    (tmp_path / "summary.json").unlink()
    copied = summarize(COMMENTS, key_points=(tmp_path / "again" / "key_points.csv").rename(tmp_path / "copy.csv"))
    assert [point.text for point in copied.key_points if not point.was_extracted] == [
        "Build a swimming pool on the moon"
    ]


def test_seeds_all_stay_and_are_not_extracted_again():
    seeds = ["There is not enough parking", "We need more parking"]
    summary = summarize(COMMENTS, key_points=seeds, extend=True, max_key_points=8)
    assert [point.text for point in find(summary, "parking")] == seeds
    assert len(summary.key_points) == 8


def test_extending_a_small_file_adds_a_point_that_no_two_people_put_alike_and_then_says_that_none_is_left():
    dear = ["Too expensive", "It costs too much", "The price is too high", "Far too pricey", "It is overpriced"]
    closed = ["The business has closed", "The company is being wound up", "We have ceased trading"]
    closed += ["I sold the shop in May"]
    comments = [*dear, *closed, "The bank feed drops out", "I moved abroad"]
    extended = summarize(comments, key_points=dear[:1], extend=True, judge="auto")
    assert [(point.comments >= 3, point.is_new) for point in extended.key_points] == [(True, False), (True, True)]
    assert extended.key_points[1].text in closed and not extended.notes
    assert "--extend added no key point" in summarize(comments, key_points=extended, extend=True, judge="auto").notes[0]


@pytest.mark.parametrize("columns", [{}, {"Rating": [5] * 12 + [1] * 12}])
def test_praise_and_complaint_are_summarised_apart(columns):
    summary = summarize({"review": REVIEWS, **columns}, sides="auto")
    rows = {
        side: {match.row for match in summary.matches if summary.key_points[match.key_point_id].side == side}
        for side in ("positive", "negative")
    }
    assert rows == {"positive": set(range(12)), "negative": set(range(12, 24))}


def test_a_piece_of_praise_never_stands_as_a_complaint(data_dir):
    lines = (data_dir("comments") / "netbook-battery.txt").read_text(errors="replace").splitlines()
    summary = summarize([line for line in lines if re.search("better|short", line, re.I)], sides="always")
    assert "negative" in {point.side for point in find(summary, "battery life")}
    assert "negative" not in {point.side for point in find(summary, "better battery")}


def test_much_praise_does_not_crowd_out_a_complaint():
    subjects = "breakfast", "pool", "staff", "location"
    praise = [f"The {subject} was {word}." for subject in subjects for word in ("great", "excellent", "wonderful")]
    complaints = ["The room was dirty.", "Our room was very dirty.", "My room looked dirty."]
    summary = summarize(praise * 4 + complaints, sides="always", max_key_points=2, min_count=2)
    assert [point.side for point in summary.key_points] == ["positive", "negative"]


@pytest.mark.parametrize(("column", "side"), [("rating", "negative"), ("stance", "positive")])
def test_a_good_rating_can_hold_a_complaint_but_a_stance_is_the_verdict(column, side):
    reviews = [*REVIEWS, "The room was clean. The room was dirty."]
    frame = pd.DataFrame({"text": ["The room was dirty."], "side": [side]})
    summary = summarize({"review": reviews, column: [5] * 12 + [1] * 12 + [5]}, key_points=frame, sides="auto")
    assert (24, 20) in {(match.row, match.start) for match in summary.matches}


@pytest.mark.parametrize(("side", "notes"), [("postive", 1), ("Positive", 0)])
def test_a_side_that_no_sentence_can_have_gets_a_note(side, notes):
    summary = summarize(
        REVIEWS, key_points=pd.DataFrame({"text": ["The room was clean."], "side": [side]}), sides="auto"
    )
    assert sum(f"No sentence is on the side {side.lower()!r}" in note for note in summary.notes) == notes


@pytest.mark.parametrize(("side", "sides", "notes"), [("", "always", 1), ("positive", "always", 0), ("", "auto", 0)])
def test_asking_for_sides_with_a_frame_that_has_none_gets_a_note(side, sides, notes):
    frame = pd.DataFrame({"text": ["The room was clean."], "side": [side]})
    summary = summarize(REVIEWS, key_points=frame, sides=sides)
    assert sum("--sides always has no effect" in note for note in summary.notes) == notes


@pytest.mark.parametrize(
    ("question", "has_sides"), [("What do you like most about the shop?", False), ("How was the shop?", True)]
)
def test_what_people_like_is_not_split_into_praise_and_complaints(question, has_sides):
    praise = [
        f"{subject} {verdict}" for subject in ("Staff are", "Prices are") for verdict in ("great", "lovely", "good")
    ]
    others = ["Less waste", "I don't have to drive", "The bakery", "Close to home", "Fresh bread", "Friendly people"]
    assert bool(summarize(praise + others, question=question, sides="auto").sentence_sides) == has_sides


def test_opposites_are_not_merged_even_without_sides():
    summary = summarize(REVIEWS, scorer="auto")
    assert {point.subtree_comments for point in summary.key_points if point.parent_id is None} == {12}


def test_any_matcher_serves_and_a_plain_one_says_where_its_threshold_is_from(tiny_sbert, trained_cross):
    plain = summarize(COMMENTS[:40], model=tiny_sbert, judge="none")
    assert plain.key_points
    assert "derived from the scores" in plain.notes[0]
    cross = summarize(COMMENTS[:40], model=trained_cross, judge="none", strictness="loose")
    match = cross.matches[0]
    pair = [COMMENTS[match.row][match.start : match.end]], [cross.key_points[match.key_point_id].text]
    assert match.score == pytest.approx(kpa.Matcher.from_pretrained(trained_cross).score(*pair)[0, 0], abs=0.02)


def test_another_language_is_noticed():
    comments = [f"Die Mieten in Bezirk {number} sind viel zu hoch." for number in range(20)]
    summary = summarize(comments, model="default", judge="none")
    assert "--model multilingual" in summary.notes[0]


def test_austin_gives_each_main_theme_once_among_its_largest_roots(data_dir):
    comments = stable_sample(pd.read_csv(data_dir("comments") / "austin.csv")["Comment"].dropna(), 1000)
    summary = summarize(comments, scorer="auto", sides="auto", max_key_points=40)
    roots = sorted(
        (point for point in summary.key_points if point.parent_id is None), key=lambda point: -point.subtree_comments
    )
    for theme in ("traffic", "public trans|mass transit", "housing", "tax"):
        assert sum(bool(re.search(theme, point.text, re.I)) for point in roots[:10]) == 1, theme
    assert {point.side for point in roots} == {None}


def command(*arguments):
    main([str(argument) for argument in arguments])


def test_the_command_prints_the_tree_writes_its_files_and_rethresholds(summary, tmp_path, capsys):
    command("summarize", EXAMPLE, "--out", tmp_path, "--compare-by", "YEAR")
    assert str(summary) in capsys.readouterr().out
    names = {"summary.json", "key_points.csv", "matches.csv", "unmatched.csv", "comparison.csv", "report.html"}
    assert {file.name for file in tmp_path.glob("[!.]*")} == names | {"coded.csv", "embeddings.npz", "summary.xlsx"}
    with (tmp_path / "matches.csv").open(encoding="utf-8-sig") as file:
        assert all(row["id"] == FRAME["id"][int(row["row"])] for row in csv.DictReader(file))
    command("rethreshold", tmp_path, "--strictness", "loose", "--out", tmp_path)
    assert kpa.Summary.load(tmp_path).matches == summary.rethreshold("loose").matches


def test_split_by_accounts_for_the_rows_of_a_group_too_small_to_summarise(tmp_path):
    write_csv(
        tmp_path / "in.csv",
        ["part", "comment"],
        [["small" if row < 3 else "large", text] for row, text in enumerate(COMMENTS)],
    )
    command("summarize", tmp_path / "in.csv", "--out", tmp_path, "--split-by", "part", "--judge", "none")
    small, large = (kpa.Summary.load(tmp_path / name) for name in ("small", "large"))
    assert (small.counts.rows, large.counts.rows, small.key_points) == (3, 167, ())
    assert "Too few" in small.notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["empty.csv"], "empty"),
        ([EXAMPLE, "--text-column", "answer"], "'id', 'year', 'branch', 'comment'"),
        ([EXAMPLE, "--weight-column", "branch"], "weight in data row 1"),
        ([EXAMPLE, "--compare-by", "comment"], "holds the comments"),
        ([EXAMPLE, "--max-key-points", 0], "--max-key-points"),
        ([EXAMPLE, "--threshold", "nan"], "--threshold"),
        ([EXAMPLE, "--key-points", "cycle.csv"], "under itself"),
        ([EXAMPLE, "--model", "./absent"], "neither a folder nor a Hub id"),
        ([EXAMPLE, "--out", "empty.csv/out"], "it is a file"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_earlier_output_whole(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.csv").touch()
    Path("cycle.csv").write_text("id,parent_id,text\n1,2,More books\n2,1,More hours\n")
    Path("summary.json").write_text("earlier")
    with pytest.raises(SystemExit) as stop:
        command("summarize", "--out", ".", *arguments)
    assert stop.value.code == 1
    assert message in capsys.readouterr().err
    assert Path("summary.json").read_text() == "earlier"


def test_help_imports_no_torch():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kpa", "summarize", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "--key-points" in run.stdout
    assert "torch" not in run.stderr


def test_two_processes_share_the_encoding_and_give_the_same_summary(tmp_path):
    FRAME[:30].to_csv(file := tmp_path / "comments.csv", index=False)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_port", port, "-m", "kpa", "summarize", file, "--out", tmp_path / "out"]
    launch += ["--max-key-points", "4"]
    run = subprocess.run(launch, capture_output=True, text=True, check=True, timeout=300)
    assert "2 processes" in run.stderr
    shared, alone = kpa.Summary.load(tmp_path / "out"), kpa.summarize(file, max_key_points=4, progress=False)
    assert shared.counts.rows == 30 and shared.matches and shared.matches == alone.matches


@pytest.mark.parametrize("scorer", ["bininc", "auto"])
def test_a_revision_of_a_scorer_that_is_not_on_the_hub_is_warned_of(scorer, caplog):
    assert summarize(COMMENTS, scorer=scorer, scorer_revision=f"v-{scorer}").key_points
    assert caplog.text.count(f"The revision 'v-{scorer}' has no effect") == 1
