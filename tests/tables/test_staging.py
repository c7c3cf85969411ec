from pathlib import Path

import pytest

from kpa.errors import KpaError
from kpa.tables.staging import staged_folder

EARLIER = {"a.txt": "old", "part/b.txt": "old", "stale.txt": "old", "mine.txt": "mine"}
NEW = {"a.txt": "new", "part/b.txt": "new", "other/c.txt": "new"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def content(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_text() for p in folder.rglob("*")}


@pytest.fixture
def out(tmp_path):
    write(tmp_path, EARLIER)
    return tmp_path


def test_new_files_replace_old_ones_and_the_users_own_stay(out):
    with staged_folder(out, obsolete=["stale.txt", "a.txt", "absent.txt"]) as scratch:
        write(scratch, NEW)
    assert content(out) == {**NEW, "mine.txt": "mine", "part": False, "other": False}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_while_writing_changes_nothing(out, failure):
    before = content(out)
    for folder in (out, out / "new" / "deeper"):
        with pytest.raises(failure), staged_folder(folder) as scratch:
            write(scratch, NEW)
            raise failure
    assert content(out) == before


@pytest.mark.parametrize("last_move", range(6))
def test_an_interrupt_after_any_move_changes_nothing(out, monkeypatch, last_move):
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
