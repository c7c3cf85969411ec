import hashlib
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

import kpa
from kpa.data.sources import Source


@pytest.fixture
def own_data(toy_data, tmp_path):
    return shutil.copytree(toy_data, tmp_path / "data")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def test_the_benchmark_has_all_pairs_with_undecided_ones_marked(data_dir):
    data_dir("argkp")
    labels = {name: np.array(split["label"]) for name, split in kpa.load_dataset("argkp").items()}
    counts = {name: (len(found), (found >= 0).sum(), (found == 1).sum()) for name, found in labels.items()}
    assert counts == {
        "train": (24454, 20635, 4260),
        "validation": (4211, 3458, 738),
        "test": (3923, 3426, 552),
    }


def test_an_edited_file_is_read_again(own_data):
    assert kpa.load_dataset("argkp", own_data)["test"][0]["argument"] == "it costs money 0"
    edit(own_data / "arguments_test.csv", "it costs money 0", "NA")
    assert kpa.load_dataset("argkp", own_data)["test"][0]["argument"] == "NA"


def test_a_folder_may_lie_in_the_home_folder_and_hold_things_that_are_no_files(own_data, monkeypatch):
    (own_data / "export.csv").mkdir()
    (own_data / "old.csv").symlink_to("absent.csv")
    monkeypatch.setenv("HOME", str(own_data.parent))
    assert kpa.load_dataset("argkp", "~/data")["test"][0]["argument"] == "it costs money 0"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("arguments", "arg_id,argument", "arg_id,text", "arguments_dev.csv.*no column 'argument'.*'text'"),
        ("arguments", "a_dev0_1,", "a_dev0_0,", "arguments_dev.csv, row 3: duplicate arg_id 'a_dev0_0'"),
        ("arguments", "zoos,1", "zoos,0", "arguments_dev.csv, row 2: stance is '0'"),
        ("arguments", "a_dev0_0,it costs money 0", "a_dev0_0,", "row 2: argument is empty"),
        (
            "arguments",
            "stance\n",
            "stance\nnew,text,Other,1\n",
            "row 2: the topic 'Other' .* has no key points",
        ),
        ("labels", "k_dev0_0", "k9", "labels_dev.csv, row 2: unknown key_point_id 'k9'"),
        ("labels", "a_dev0_0", "a9", "labels_dev.csv, row 2: unknown arg_id 'a9'"),
        ("labels", "k_dev0_0", "k_dev1_0", "differ in topic or stance"),
        ("labels", "k_dev0_0,1", "k_dev0_0,yes", "label is 'yes'"),
    ],
)
def test_a_fault_in_a_users_file_is_named_with_its_row(own_data, file, old, new, message):
    edit(own_data / f"{file}_dev.csv", old, new)
    with pytest.raises(kpa.KpaError, match=message):
        kpa.load_dataset("argkp", own_data)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("KPA_DATA_DIR", raising=False)
    monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.csv").write_text("right")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def source(url, path="a.csv", content=b"right"):
    return Source("toy", url, {path: hashlib.sha256(content).hexdigest()})


def test_a_download_is_checked_and_kept(server, tmp_path):
    assert (source(server).folder() / "a.csv").read_text() == "right"
    (tmp_path / "a.csv").unlink()
    assert (source(server).folder() / "a.csv").read_text() == "right"


def test_a_path_with_spaces_is_saved_under_the_name_given(server, tmp_path):
    (tmp_path / "a b.csv").write_text("right")
    renamed = replace(source(server, "a b.csv"), saved_as={"a b.csv": "town/c.csv"})
    assert (renamed.folder() / "town/c.csv").read_text() == "right"


def test_a_wrong_or_failed_download_leaves_nothing(server, tmp_path):
    with pytest.raises(kpa.KpaError, match="wrong checksum"):
        source(server, content=b"other").folder()
    with pytest.raises(kpa.KpaError, match=r"Could not download.*--data_dir"):
        source(server, "absent.csv").folder()
    assert not (tmp_path / "cache").exists()


def test_a_changed_copy_cannot_pass_for_the_benchmark(own_data, monkeypatch):
    monkeypatch.setenv("KPA_DATA_DIR", str(own_data.rename(own_data.with_name("argkp")).parent))
    with pytest.raises(kpa.KpaError, match="wrong checksum"):
        kpa.load_dataset("argkp")
