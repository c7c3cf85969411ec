import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kpa.errors import KpaError
from kpa.tables import staging
from kpa.tables.locking import locked_folder
from kpa.tables.record import RECORD, changed_files
from kpa.tables.staging import check_input_stays, check_writable, staged_folder

EARLIER = {"a.txt": "old", "part/b.txt": "old", "stale.txt": "old"}
NEW = {"a.txt": "new", "part/b.txt": "new", "other/c.txt": "new"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def save(folder, files, **options):
    with staged_folder(folder, **options) as scratch:
        write(scratch, files)


def content(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_text() for p in folder.rglob("*")}


def texts(folder):
    return {name: text for name, text in content(folder).items() if text and not name.endswith(RECORD)}


@pytest.fixture
def out(tmp_path):
    save(tmp_path, EARLIER)
    write(tmp_path, {"mine.txt": "mine"})
    return tmp_path


def test_new_files_replace_old_ones_and_the_users_own_stay(out, caplog):
    save(out, NEW, obsolete=["stale.txt", "a.txt", "absent.txt", "mine.txt"])
    assert texts(out) == {**NEW, "mine.txt": "mine"}
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.txt", "part/b.txt", "stale.txt", "other/c.txt"])
def test_a_file_that_the_user_made_or_edited_is_kept_and_named(out, caplog, name):
    write(out, {name: "edited"})
    save(out, NEW, obsolete=["stale.txt"])
    kept = name.replace(".txt", ".kept-1.txt")
    assert texts(out) == {**NEW, "mine.txt": "mine", kept: "edited"}
    assert Path(kept).name in caplog.text


def test_a_kept_file_is_never_replaced_by_a_later_one(out):
    for edit in ("first", "second"):
        write(out, {"a.txt": edit})
        save(out, NEW)
    assert [texts(out)[f"a.kept-{number}.txt"] for number in (1, 2)] == ["first", "second"]


def test_a_link_is_kept_and_never_written_through(out):
    (out / "link.txt").symlink_to("mine.txt")
    save(out, {"link.txt": "new"})
    assert (out / "link.kept-1.txt").is_symlink()
    assert texts(out)["mine.txt"] == "mine"


@pytest.mark.parametrize("record", [None, "{", "[]", '{"sha256": 1}'])
def test_without_a_whole_record_all_that_differs_is_kept(tmp_path, record):
    write(tmp_path, {"a.txt": "old", "same.txt": "same", "stale.txt": "old", **({RECORD: record} if record else {})})
    save(tmp_path, {"a.txt": "new", "same.txt": "same"}, obsolete=["stale.txt"])
    assert texts(tmp_path) == {"a.txt": "new", "same.txt": "same", "a.kept-1.txt": "old", "stale.kept-1.txt": "old"}


def test_a_first_save_leaves_a_file_with_an_obsolete_name_in_place(tmp_path):
    write(tmp_path, {"stale.txt": "mine"})
    save(tmp_path, NEW, obsolete=["stale.txt"])
    assert texts(tmp_path) == {**NEW, "stale.txt": "mine"}


def test_a_save_of_some_files_remembers_the_others(out):
    save(out, {"a.txt": "new"})
    save(out / "part", {"b.txt": "new"})
    assert (changed_files(out), changed_files(out / "part")) == ({"mine.txt"}, set())


def test_changed_files_are_told_by_their_content(out):
    write(out, {"a.txt": "odd", "stale.txt": "old"})
    assert changed_files(out) == {"a.txt", "mine.txt"}


def test_a_caller_that_knows_its_own_files_gets_no_record_and_no_copies(tmp_path):
    write(tmp_path, EARLIER)
    save(tmp_path, NEW, obsolete=["stale.txt"], record=False, overwrite=True)
    assert content(tmp_path) == {**NEW, "part": False, "other": False}


def test_an_input_with_the_name_of_an_output_is_refused_however_it_is_spelled(out):
    (out / "link").symlink_to("part")
    for file in (out / "a.txt", out / "link" / "b.txt", out / "part" / ".." / "a.txt"):
        with pytest.raises(KpaError, match="is the input"):
            check_input_stays(file, out, ["a.txt", "p*/b.txt"])
    for file in (out / "mine.txt", "-"):
        check_input_stays(file, out, ["a.txt", "p*/b.txt"])


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_while_writing_changes_nothing(out, failure):
    before = content(out)
    for folder in (out, out / "new" / "deeper"):
        with pytest.raises(failure), staged_folder(folder) as scratch:
            write(scratch, NEW)
            raise failure
    assert content(out) == before


@pytest.mark.parametrize("last_move", range(11))
def test_an_interrupt_after_any_move_changes_nothing(out, monkeypatch, last_move):
    write(out, {"a.txt": "edited"})
    before, replace, moves = content(out), Path.replace, iter(range(99))

    def interrupted(source, target):
        replace(source, target)
        if next(moves) == last_move:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), staged_folder(out, obsolete=["stale.txt"]) as scratch:
        write(scratch, NEW)
    assert content(out) == before


@pytest.mark.parametrize(("name", "cause"), [("part", "it is a folder"), ("mine.txt/x", "it is a file")])
def test_what_stands_in_the_way_is_named_and_kept(out, name, cause):
    before = content(out)
    with pytest.raises(KpaError, match=cause), staged_folder(out) as scratch:
        write(scratch, {"a.txt": "new", name: "new"})
    assert content(out) == before


def another_process(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


KILLED = """
import os, pathlib, sys
from kpa.tables.staging import staged_folder
replace, moves = pathlib.Path.replace, iter(range(int(sys.argv[2])))
pathlib.Path.replace = lambda *paths: os._exit(9) if next(moves, None) is None else replace(*paths)
with staged_folder(sys.argv[1], obsolete=["stale.txt"]) as scratch:
    (scratch / "a.txt").write_text("new")
    (scratch / "mine.txt").write_text("new")
"""


def kill_a_save(out, moves):
    with another_process(KILLED, out, moves) as process:
        assert process.wait() == 9


@pytest.mark.parametrize("moves", [0, 2, 4, 6])
def test_a_killed_save_is_undone_by_the_next_to_come(out, moves):
    before = content(out)
    kill_a_save(out, moves)
    assert content(out) != before
    with locked_folder(out):
        assert content(out) == before


def test_an_edit_made_after_a_killed_save_outlives_the_undoing(out):
    kill_a_save(out, 4)
    write(out, {"a.txt": "edited"})
    save(out, NEW)
    assert texts(out) == {**NEW, "stale.txt": "old", "mine.txt": "mine", "a.kept-1.txt": "edited"}


def test_only_leftovers_that_can_hold_nothing_of_the_users_are_removed(out):
    for folder in (".kpa-released/new", ".kpa-released/old", ".kpa-mid_swap/old/0", ".kpa-my_notes/drafts"):
        (out / folder).mkdir(parents=True)
    save(out, NEW)
    assert {path.name for path in out.glob(".kpa-*")} == {".kpa-mid_swap", ".kpa-my_notes"}


def test_a_journal_moves_nothing_outside_its_folder(out):
    (out / "part" / ".kpa-12345678").mkdir()
    recorded = json.loads((out / RECORD).read_text())["sha256"]["a.txt"]
    write(out, {"part/.kpa-12345678/moves.json": json.dumps([["taken.txt", "../a.txt", recorded]])})
    save(out / "part", {"b.txt": "new"})
    assert (out / "a.txt").exists()


HOLDER = """
import sys
from kpa.tables.locking import locked_folder
with locked_folder(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("held", [".", "part"])
def test_a_folder_that_another_process_holds_is_refused_until_that_one_dies(out, monkeypatch, held):
    monkeypatch.setattr(staging, "WAIT_SECONDS", 0)
    before = content(out)
    with another_process(HOLDER, out / held) as process:
        process.stdout.readline()
        for attempt in (lambda: check_writable(out / held), lambda: save(out, NEW)):
            with pytest.raises(KpaError, match="in use by another kpa process"):
                attempt()
        assert content(out) == before
        process.kill()
    save(out, NEW)
    assert texts(out)["a.txt"] == "new"


def test_the_holder_saves_from_any_thread_and_the_saves_do_not_mix(tmp_path):
    with locked_folder(tmp_path), ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: save(tmp_path, dict.fromkeys("abcdef", str(number))), range(12)))
    assert set(texts(tmp_path)) == set("abcdef")
    assert len(set(texts(tmp_path).values())) == 1
