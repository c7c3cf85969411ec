"""The command on whole files, and how it ends."""

import csv
import errno
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import kpa
from kpa.cli import main
from kpa.errors import INTERRUPTED, PIPE_CLOSED, exit_on_error
from kpa.tables.writing import write_csv

CASES = Path(__file__).parents[1] / "pipeline" / "cases"
LINES = (CASES / "rating-split.csv").read_text().splitlines()
PRAISE, COMPLAINTS = ([line.split(",")[2] for line in lines] for lines in (LINES[13:19], LINES[1:7]))


def summarize(file, out, *flags):
    main(["summarize", str(file), "--out", str(out), "--quiet", "--scorer", "bininc", *flags])


def test_an_export_gets_a_summary_for_each_open_question(tmp_path):
    rows = [["Start Date", "What did you like?", "What should we change?"]]
    rows += [
        ["2024-03-01", f"{good} at {n}", f"{bad} at {n}"]
        for good, bad in zip(PRAISE, COMPLAINTS, strict=True)
        for n in "12"
    ]
    write_csv(file := tmp_path / "in.csv", ["StartDate", "Q1", "Q2"], rows)
    summarize(file, tmp_path)
    liked, disliked = (kpa.Summary.load(tmp_path / name) for name in ("q1", "q2"))
    assert (liked.settings.question, disliked.settings.text_column) == ("What did you like?", "Q2")
    assert disliked.texts[0].startswith(COMPLAINTS[0])
    assert list(kpa.summarize(file, text_column=["what should we change?"], scorer="bininc", progress=False)) == ["Q2"]


def test_a_recount_in_place_puts_each_question_back_in_its_own_folder(tmp_path, capsys):
    rows = [[f"{good} at {n}", f"{bad} at {n}"] for good, bad in zip(PRAISE, COMPLAINTS, strict=True) for n in "12"]
    write_csv(file := tmp_path / "in.csv", ["Q1", "Q2"], rows)
    out = tmp_path / "out"
    for column, name in ("Q1", "liked"), ("Q2", "q1"):
        summarize(file, out / name, "--text-column", column)
    summarize(file, out, "--key-points", str(out))
    summarize(file, out, "--key-points", str(out), "--text-column", "q2", "--title", "Again")
    saved = {one.parent.name: kpa.Summary.load(one).settings for one in out.rglob("summary.json")}
    assert {name: (one.text_column, one.title) for name, one in saved.items()} == {
        "liked": ("Q1", None),
        "q1": ("Q2", "Again"),
    }
    assert all(f'href="{name}/report.html"' in (out / "index.html").read_text() for name in saved)
    assert kpa.Summary.load(out / "q1").part.value == "Q2"
    for only in (), ("--text-column", "Q1"):
        summarize(file, tmp_path / "wave", "--key-points", str(out), *only)
    assert {one.parent.name for one in (tmp_path / "wave").rglob("summary.json")} == {"q1", "q2"}
    with pytest.raises(SystemExit):
        main(["rethreshold", str(out), "--strictness", "strict", "--out", str(out)])
    assert "Name the folder of one of them" in capsys.readouterr().err


def test_a_quoted_tilde_is_the_home_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "coded.csv", ["branch", "comment"], [["North", text] for text in COMPLAINTS * 2])
    with pytest.raises(SystemExit):
        summarize("~/coded.csv", "~")
    assert "is the input" in capsys.readouterr().err
    shutil.move("coded.csv", "in.csv")
    summarize("~/in.csv", "~/out", "--split-by", "branch")
    assert (tmp_path / "out" / "index.html").exists() and not (tmp_path / "~").exists()


def test_a_split_names_the_files_rows_and_finds_that_1_is_best(tmp_path, capsys):
    rows = [["North", 5, text] for text in COMPLAINTS * 2] + [["South", 1, text] for text in PRAISE * 2]
    write_csv(tmp_path / "in.csv", ["branch", "rating", "comment"], rows)
    summarize(tmp_path / "in.csv", tmp_path, "--split-by", "branch")
    assert capsys.readouterr().err.count("from 5 (worst) to 1 (best)") == 1
    assert {point.side for point in kpa.Summary.load(tmp_path / "south").key_points} == {"positive"}
    for name in "matches.csv", "coded.csv":
        with (tmp_path / "south" / name).open(encoding="utf-8-sig") as file:
            assert {int(row["input_row"]) - int(row["row"]) for row in csv.DictReader(file)} == {12}


def test_quiet_keeps_warnings_about_what_was_read_and_a_sheet_can_be_chosen(tmp_path, capsys):
    with pytest.raises(SystemExit):
        summarize(CASES / "codebook-sheet.xlsx", tmp_path, "--compare-by", "absent")
    assert "Only the sheet 'Comments' is read" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        summarize(CASES / "codebook-sheet.xlsx", tmp_path, "--sheet", "3")
    assert "no sheet '3'" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "flags"), [("comparison.csv", []), ("north/coded.csv", ["--split-by", "branch"])])
def test_a_run_never_replaces_its_input(name, flags, tmp_path, capsys):
    (tmp_path / "north").mkdir()
    shutil.copy(CASES / "rating-split.csv", tmp_path / name)
    with pytest.raises(SystemExit):
        summarize(tmp_path / name, tmp_path, *flags)
    assert "is the input" in capsys.readouterr().err
    assert (tmp_path / name).read_text().splitlines() == LINES


def test_rethresholding_in_place_keeps_an_edit(tmp_path, capsys):
    summarize(CASES / "weight-blank.csv", tmp_path, "--weight-column", "w")
    edited = (tmp_path / "key_points.csv").read_bytes().replace(b"staff", b"team")
    (tmp_path / "key_points.csv").write_bytes(edited)
    main(["rethreshold", str(tmp_path), "--strictness", "strict", "--out", str(tmp_path)])
    assert (tmp_path / "key_points.kept-1.csv").read_bytes() == edited
    assert "key_points.kept-1.csv" in capsys.readouterr().err


def test_a_closed_pipe_ends_in_silence(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    saved = Path(__file__).parents[1] / "released" / "fixtures" / "summary"
    command = [sys.executable, "-m", "kpa", "rethreshold", saved, "--strictness", "strict", "--out", tmp_path]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (run.returncode, run.stderr) == (PIPE_CLOSED, "")
    assert (tmp_path / "report.html").exists()


def test_nothing_slow_is_imported_before_ctrl_c_is_handled():
    code = "import sys, kpa.cli; sys.exit(bool({'numpy', 'argparse'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_ctrl_c_is_an_interrupt_even_if_a_library_disguises_it(capsys):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(SystemExit) as stop, exit_on_error():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None
    signal.signal(signal.SIGINT, earlier)
    assert (stop.value.code, capsys.readouterr().err) == (INTERRUPTED, "interrupted\n")


def test_a_second_ctrl_c_neither_cuts_the_tidying_short_nor_prints_a_traceback():
    program = """
import atexit, signal
from kpa.errors import exit_on_error
signal.signal(signal.SIGINT, signal.default_int_handler)
atexit.register(signal.raise_signal, signal.SIGINT)
with exit_on_error():
    try:
        signal.raise_signal(signal.SIGINT)
    finally:
        signal.raise_signal(signal.SIGINT)
        print("tidy")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("tidy\n", "interrupted\n")


def test_rows_that_where_drops_make_no_groups(tmp_path):
    rows = [["y", "Ayr", text] for text in PRAISE + COMPLAINTS] + [["n", f"Town {n}", "Spam"] for n in range(300)]
    write_csv(tmp_path / "in.csv", ["ok", "town", "comment"], rows)
    summarize(tmp_path / "in.csv", tmp_path, "--where", "ok=y", "--compare-by", "town")
    assert set(kpa.Summary.load(tmp_path).comparison_frame()["group"]) == {"Ayr"}


def test_a_flag_that_takes_one_value_says_which_counts(tmp_path, capsys):
    summarize(CASES / "rating-split.csv", tmp_path, "--title", "First", "--title", "Second")
    assert "--title takes one value, so only the last one counts." in capsys.readouterr().err
    assert kpa.Summary.load(tmp_path).settings.title == "Second"


def test_a_frame_that_is_about_to_be_replaced_gets_a_warning(tmp_path, capsys):
    warned = []
    for flags in [], [], ["--key-points", str(tmp_path)], []:
        summarize(CASES / "rating-split.csv", tmp_path, *flags)
        warned.append("will be replaced" in capsys.readouterr().err)
    assert warned == [False, False, False, True]


def test_so_does_one_in_the_folder_of_a_part(tmp_path, capsys):
    write_csv(file := tmp_path / "in.csv", ["comment", "town"], [(text, "Ayr") for text in PRAISE + COMPLAINTS])
    (tmp_path / "frame.txt").write_text(PRAISE[0])
    summarize(file, out := tmp_path / "out", "--split-by", "town")
    for name in "ayr", "last-year":
        summarize(file, out / name, "--key-points", str(tmp_path / "frame.txt"))
    summarize(file, out, "--split-by", "town")
    assert re.findall(r"(\S+) will be replaced", capsys.readouterr().err) == [str(out / "ayr")]


@pytest.fixture(scope="module")
def summarised():
    return kpa.summarize(CASES / "rating-split.csv", scorer="bininc", progress=False)


@pytest.fixture
def out(summarised, tmp_path):
    summarised.save(tmp_path / "out")
    return tmp_path / "out"


def refusal(capsys, *words):
    with pytest.raises(SystemExit, match="1"):
        main(list(map(str, words)))
    return capsys.readouterr().err


def test_edits_that_a_command_leaves_out_get_a_warning(out, tmp_path, capsys):
    for warnings in 0, 2:
        main(["rethreshold", str(out), "--strictness", "strict", "--out", str(tmp_path / "strict")])
        summarize(CASES / "rating-split.csv", tmp_path / "again", "--key-points", str(out / "summary.json"))
        assert capsys.readouterr().err.count("key_points.csv are left out") == warnings
        (out / "key_points.csv").write_bytes((out / "key_points.csv").read_bytes().replace(b"staff", b"team"))


def test_a_sheet_that_lost_rows_says_which(summarised, out, capsys):
    header, first, *_ = (out / "key_points.csv").read_bytes().splitlines(keepends=True)
    (out / "key_points.csv").write_bytes(header + first)
    summarize(CASES / "rating-split.csv", out, "--key-points", str(out))
    [kept] = kpa.Summary.load(out).key_points
    gone = ", ".join(point.code for point in summarised.key_points if point.code != kept.code)
    assert gone and f"has no row for {gone}, which" in capsys.readouterr().err


def test_the_way_past_a_damaged_file_works(summarised, out, tmp_path, capsys):
    recount = ["summarize", CASES / "rating-split.csv", "--key-points", out, "--out", out]
    os.truncate(out / "summary.xlsx", 1000)
    assert "move it out of the folder" in refusal(capsys, *recount)
    (out / "summary.xlsx").unlink()
    main(list(map(str, recount)))
    os.truncate(out / "summary.json", 1000)
    assert "copy its sheet of them elsewhere" in refusal(capsys, *recount)
    summarize(recount[1], tmp_path / "new", "--key-points", shutil.copy(out / "key_points.csv", str(tmp_path)))
    assert {p.text for p in kpa.Summary.load(tmp_path / "new").key_points} == {p.text for p in summarised.key_points}


def test_a_failed_write_names_the_folder_and_the_way_out(out, tmp_path, monkeypatch, capsys):
    (link := tmp_path / "link").symlink_to(tmp_path / "gone" / "folder")
    assert "leads nowhere" in refusal(capsys, "summarize", "never-read.csv", "--out", link)
    monkeypatch.setattr("kpa.report.page.render", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    said = refusal(capsys, "rethreshold", out, "--strictness", "strict", "--out", out)
    assert f"No space left\nNothing in {out} was replaced. Make room" in said


def test_closed_streams_stop_only_a_run_that_reads_one(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert "standard input: it is closed" in refusal(capsys, "summarize", "-", "--out", tmp_path)
    monkeypatch.setattr(sys, "stderr", None)
    main(["summarize", str(CASES / "rating-split.csv"), "--out", str(tmp_path), "--scorer", "bininc"])
    assert kpa.Summary.load(tmp_path).key_points


def test_extending_nothing_gets_a_warning(tmp_path, capsys):
    summarize(CASES / "rating-split.csv", tmp_path, "--extend")
    assert "--extend has no effect" in capsys.readouterr().err
