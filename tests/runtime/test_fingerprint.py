import json
from hashlib import sha256

import pytest

from kpa.runtime.loading import fingerprint

FILES = {
    "config.json": "{\n}\n",
    "model.safetensors": "weights",
    "vocab.txt": "a\nb\n",
    "modules.json": json.dumps([{"path": ""}, {"path": "1_Pooling"}, {"path": "2_Dense"}]),
    "config_sentence_transformers.json": "{}",
    "1_Pooling/config.json": "{}",
    "2_Dense/model.safetensors": "weights",
    "sbert/1_Pooling/config.json": "{}",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.mark.parametrize("name", FILES)
def test_it_changes_with_any_file_that_scores_depend_on(tmp_path, name):
    before = fingerprint(write(tmp_path, FILES))
    assert fingerprint(write(tmp_path, {name: FILES[name] + " "})) != before


def test_it_is_the_same_elsewhere_with_other_line_ends_and_beside_other_files(tmp_path):
    copy = {name: text.replace("\n", "\r\n") for name, text in FILES.items()}
    copy |= dict.fromkeys(["README.md", "all_results.json", "checkpoint-2/model.safetensors", "._config.json"], "")
    assert fingerprint(write(tmp_path / "here", FILES)) == fingerprint(write(tmp_path / "there", copy))


def test_an_adapters_changes_with_its_base(tmp_path):
    base = write(tmp_path / "base", FILES)
    adapter = write(tmp_path / "adapter", {"adapter_config.json": json.dumps({"base_model_name_or_path": str(base)})})
    before = fingerprint(adapter)
    write(base, {"model.safetensors": "trained again"})
    assert fingerprint(adapter) != before


def test_a_base_at_a_commit_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.delattr("kpa.runtime.loading.model_folder")
    configs = (json.dumps({"base_model_name_or_path": "some/encoder", "revision": digit * 40}) for digit in "01")
    assert len({fingerprint(write(tmp_path, {"adapter_config.json": config})) for config in configs}) == 2


def test_weights_in_the_hubs_cache_are_known_by_their_name(tmp_path):
    folder = write(tmp_path / "snapshot", FILES)
    before, blob = fingerprint(folder), f"blobs/{sha256(b'weights').hexdigest()}"
    write(tmp_path, {blob: "never read"})
    (folder / "model.safetensors").unlink()
    (folder / "model.safetensors").symlink_to(f"../{blob}")
    assert fingerprint(folder) == before
