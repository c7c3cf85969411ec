import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from kpa import KpaError, Matcher, load_dataset
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.networks import load_classifier
from kpa.hub.cards import write_card
from kpa.runtime.adapters import add_adapter, save_adapter
from tests.hub.stand_in import USER

ROOT = Path(__file__).parents[2]

# What a user would run, in a process that reads HF_ENDPOINT as theirs would.
USERS_SCRIPT = """
import sys
import datasets, evaluate
from kpa.cli import main
from stand_in import USER, reaching_only

datasets.config.USE_PARQUET_EXPORT = False  # it asks the data viewer, which is another host
with reaching_only(int(sys.argv[1])):
    argkp, thinkp = (datasets.load_dataset(f"{USER}/{name}") for name in ("argkp", "thinkp"))
    print(argkp.num_rows, thinkp.num_rows)
    main(["install-metrics"])
    rows = thinkp["test"].to_list()
    for prefix in f"{USER}/", "":
        f1 = evaluate.load(prefix + "kph_f1").compute(predictions=rows, references=rows)["f1"]
        print(evaluate.load(prefix + "kpa_map").name, f1)
"""


@pytest.fixture
def release(monkeypatch, tmp_path, trained_bi, toy_data, kph_flags):
    """The project's folders with tiny adapters for the released models, and toy data for the benchmarks."""
    root, flags = tmp_path / "release", dict(pairwise(kph_flags))
    matcher = shutil.copytree(trained_bi / "adapter", root / "model_cards/kpm-default")
    scorer, nli = root / "model_cards/kph-default", flags["--model_name_or_path"]
    save_adapter(add_adapter(load_classifier(nli).model, 2), scorer, nli, None)
    ScorerConfig(threshold=0.25).write(scorer)
    (root / "model_cards/recipe-only").mkdir()
    shutil.copy(ROOT / "model_cards/template.md", root / "model_cards")
    for name in "metrics", "data_scripts":
        (root / name).symlink_to(ROOT / name)
    monkeypatch.setattr("kpa.runtime.folders._PACKAGE", root / "kpa")
    for folder in matcher, scorer:
        shutil.copy(trained_bi / "recipe.json", folder)
        shutil.copy(trained_bi / "all_results.json", folder)
        write_card(folder)
    data = {"argkp": toy_data, "thinkp": flags["--data_dir"]}
    monkeypatch.setattr("kpa.hub.publishing.load_dataset", lambda name: load_dataset(name, data[name]))


def test_what_is_published_loads_with_the_usual_clients(hub, release, command, run_example, tmp_path):
    command("publish", USER)
    assert len(hub.repos) == 6
    space = hub.repo("kpa_map", "space").files()
    assert space.keys() == {"README.md", "index.html", "kpa_map.py"} and b"sdk: static" in space["README.md"]

    for name in "kph-default", "kpm-default":
        files = hub.repo(name).files()
        assert "model.safetensors" in files and "adapter_config.json" not in files
        example = run_example(files["README.md"].decode())
        assert example["MODEL"] == f"{USER}/{name}"
    shipped = Matcher.from_pretrained("default", precision=example["matcher"].engine.precision)
    np.testing.assert_allclose(example["scores"], shipped.score(example["sentences"], example["key_points"]))

    script = tmp_path / "script.py"
    script.write_text(USERS_SCRIPT)
    shutil.copy(Path(__file__).with_name("stand_in.py"), tmp_path)
    done = subprocess.run([sys.executable, script, str(hub.server_port)], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "{'train': 330, 'validation': 66, 'test': 66} {'test': 2}",
        *["kpa_map 1.0"] * 2,
    ]


def test_one_failure_stops_no_other_and_leaves_no_empty_repository(hub, release, command, refusal, monkeypatch):
    def unreachable(name):
        raise KpaError("Could not download it.")

    hub.unpaid = {"kph-default"}
    monkeypatch.setattr("kpa.hub.publishing.load_dataset", unreachable)
    message = refusal(command, "publish", USER)
    assert message.startswith("3 of 6 repositories") and "- kph-default: The account's plan" in message
    assert {name for _, name in hub.repos} == {f"{USER}/{name}" for name in ("kpm-default", "kpa_map", "kph_f1")}
    assert all(repo.files() for repo in hub.repos.values())


def test_publishing_to_anothers_namespace_uploads_nothing(hub, release, command, refusal):
    assert "may not write to others/" in refusal(command, "publish", "others")
    assert "preupload" not in hub.actions
