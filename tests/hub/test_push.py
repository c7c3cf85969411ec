import json
import shlex
import shutil

import pytest
from safetensors.torch import load_file

from kpa.runtime.folders import shipped_folder
from kpa.training.command_line import RunArguments
from kpa.training.pushing import pushing_afterwards
from tests.hierarchy.tiny import few_written_trees
from tests.hub.stand_in import READ_TOKEN, TOKEN, USER, Repo

PUSH = ("--push_to_hub", "--hub_model_id", f"{USER}/mine")


def test_a_training_run_pushes_its_model_results_and_card_in_one_commit(hub, run_kpm, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    out = tmp_path / "named-after-folder"
    out.mkdir()
    (out / "notes.json").write_text("{}")
    run_kpm(out, "--push_to_hub", "--hub_token", TOKEN, "--hub_private_repo", "true", "--save_steps", 2)

    repo = hub.repo(out.name)
    assert repo.private and hub.actions.count("create") == hub.actions.count("commit") == 1
    assert (out / "checkpoint-2/training_args.bin").exists()
    assert repo.files().keys() == {
        *("README.md", "recipe.json", "config.json", "model.safetensors"),
        *("tokenizer.json", "tokenizer_config.json", "all_results.json"),
        *("predictions_dev.json", "predictions_test.json", "precision_recall_dev.png", "precision_recall_test.png"),
    }
    assert (out / "model.safetensors").read_bytes() in hub.large.values()
    assert "normal" in json.loads(repo.files()["config.json"])["thresholds"]
    assert not any(TOKEN.encode() in content for content in repo.files().values())


def test_a_run_that_only_evaluates_pushes_only_results(hub, run_kpm, trained_bi, tmp_path):
    folder = shutil.copytree(trained_bi, tmp_path / "model")
    run_kpm(folder, *PUSH, "--model_name_or_path", folder, "--do_train", "false")
    files = hub.repo("mine").files()
    assert "all_results.json" in files
    assert not {"model.safetensors", "config.json", "README.md"} & files.keys()


def test_run_kph_pushes_a_scorer_whose_card_runs(hub, kph_flags, tmp_path, run_example, monkeypatch, capsys):
    from kpa.training.kph.run import main

    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", few_written_trees)
    main([*kph_flags, "--output_dir", str(tmp_path / "out"), *PUSH, "--hub_revision", "trial"])
    assert "The similarity model of" in capsys.readouterr().err
    files = hub.repo("mine").files("trial")
    assert {"model.safetensors", "scorer_config.json", "all_results.json", "hierarchies.jsonl"} <= files.keys()
    card = files["README.md"].decode()
    assert "type: kph_f1" in card and "accelerate launch -m kpa.training.kph" in card
    assert run_example(card)["MODEL"] == f"{USER}/mine"
    assert "download" in hub.actions


@pytest.mark.parametrize(
    ("token", "repo_id", "message"),
    [
        (None, f"{USER}/new", "needs a token"),
        ("dummy-unknown-token", f"{USER}/new", "refused the token"),
        (READ_TOKEN, f"{USER}/new", "may not write"),
        (READ_TOKEN, f"{USER}/existing", "may not write"),
        (TOKEN, "others/new", "may not write"),
        (TOKEN, "a/b/c", "not a Hub id"),
    ],
)
def test_a_missing_permission_is_found_before_training(
    hub, run_kpm, refusal, monkeypatch, tmp_path, token, repo_id, message
):
    hub.repos["model", f"{USER}/existing"] = Repo(private=False)
    monkeypatch.setenv("HF_TOKEN", token or "")
    assert message in refusal(run_kpm, tmp_path / "out", "--push_to_hub", "--hub_model_id", repo_id)
    assert not (tmp_path / "out").exists()


def test_a_failed_upload_leaves_the_model_whole_and_prints_the_retry(hub, run_kpm, refusal, command, tmp_path):
    hub.dropped = {"commit"}
    out = tmp_path / "my model"
    retry = shlex.split(refusal(run_kpm, out, *PUSH, "--hub_revision", "trial").splitlines()[-1])
    assert load_file(out / "model.safetensors") and not hub.repo("mine").files("trial")

    hub.dropped = set()
    assert retry[0] == "kpa"
    command(*retry[1:])
    assert hub.repo("mine").files("trial")["model.safetensors"] == (out / "model.safetensors").read_bytes()
    assert not hub.repo("mine").files("main")


def test_results_whose_repository_cannot_be_listed_get_the_retry_too(hub, command, refusal, trained_bi, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # the client waits between its tries
    hub.dropped = {"tree"}
    retry = shlex.split(refusal(command, "push", trained_bi, "mine", "--results-only").splitlines()[-1])
    assert retry == ["kpa", "push", str(trained_bi), f"{USER}/mine", "--results-only"]


def test_a_connection_that_drops_during_a_large_file_commits_nothing(hub, command, refusal, trained_bi, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # the client waits between its tries
    hub.dropped = {"store"}
    assert "kpa push" in refusal(command, "push", trained_bi, "mine")
    assert "store" in hub.actions and not hub.repo("mine").files()


def test_other_processes_leave_the_hub_alone(hub, trained_bi, monkeypatch):
    monkeypatch.setattr(RunArguments, "process_index", 1)
    with pushing_afterwards(RunArguments(output_dir=str(trained_bi), push_to_hub=True)):
        pass
    assert not hub.actions


def test_a_new_model_replaces_the_last_ones_files_and_no_others(hub, command, trained_cross, trained_bi):
    command("push", trained_cross, "mine")
    repo = hub.repo("mine")
    assert "sbert/model.safetensors" in repo.files()
    repo.files()["LICENSE"] = b"Added on the Hub."
    command("push", trained_bi, "mine")
    assert "LICENSE" in repo.files() and not any(path.startswith("sbert/") for path in repo.files())


def test_a_users_files_are_neither_uploaded_nor_deleted(hub, command, trained_bi, tmp_path):
    own = {"1_raw/answers.txt", "sbert/notes.txt", "predictions_private.json", "precision_recall_mine.png"}
    own |= {"model_old.safetensors", "spam.model"}
    command("export", trained_bi, "--out", tmp_path / "plain")
    for name in own:
        (file := tmp_path / "plain" / name).parent.mkdir(exist_ok=True)
        file.write_text("{}")
    command("push", tmp_path / "plain", "mine")
    repo = hub.repo("mine")
    assert "1_Pooling/config.json" in repo.files() and not own & repo.files().keys()
    repo.files().update(dict.fromkeys(own, b"Added on the Hub."))
    command("push", trained_bi, "mine")
    assert own <= repo.files().keys() and not {"modules.json", "1_Pooling/config.json"} & repo.files().keys()


def test_a_checkpoint_is_refused_and_a_finished_run_is_not(hub, command, refusal, trained_cross, tmp_path):
    checkpoint = trained_cross / "checkpoint-4"
    for folder in checkpoint, shutil.copytree(checkpoint, tmp_path / "best"):
        assert "is a checkpoint" in refusal(command, "push", folder, "mine")
    assert not hub.repos
    finished = shutil.copytree(trained_cross, tmp_path / "finished")
    shutil.copy(checkpoint / "trainer_state.json", finished)
    command("push", finished, "mine")
    assert "model.safetensors" in hub.repo("mine").files()


def test_results_that_replace_a_models_get_a_warning_before_the_work(hub, command, trained_bi, capsys, caplog):
    def warnings(**flags):
        caplog.clear()
        args = RunArguments(output_dir=str(trained_bi), push_to_hub=True, hub_model_id="mine", **flags)
        with pushing_afterwards(args) as ready:
            ready()
            early = caplog.text.count("published results")
        assert caplog.text.count("published results") == early
        return early

    assert warnings() == warnings() == warnings(do_train=True) == warnings(do_train=True) == 0
    assert warnings(hub_revision="new") == 0
    assert warnings() == warnings(hub_revision="main") == 1
    capsys.readouterr()
    command("push", trained_bi, "mine", "--results-only")
    assert "published results" in capsys.readouterr().err


def test_an_adapter_of_a_local_folder_gets_a_warning(hub, command, trained_bi, capsys):
    released = shipped_folder("model_cards") / "kph-multilingual"
    for folder, warns in (trained_bi, False), (released, False), (trained_bi / "adapter", True):
        command("push", folder, "mine")
        assert ("nobody else can load" in capsys.readouterr().err) == warns


def test_a_matchers_adapter_alone_gets_a_warning_about_auto_model(hub, command, trained_bi, capsys):
    scorer = shipped_folder("model_cards") / "kph-default"
    for folder, warns in (trained_bi, False), (scorer, False), (trained_bi / "adapter", True):
        command("push", folder, "mine")
        assert ("AutoModel would give its base" in capsys.readouterr().err) == warns


def test_the_card_on_a_branch_loads_that_branch(hub, command, trained_bi, run_example, tmp_path):
    command("export", trained_bi, "--out", tmp_path / "plain")
    for folder in trained_bi, tmp_path / "plain":
        command("push", folder, folder.name, "--revision", "trial")
        assert run_example(hub.repo(folder.name).files("trial")["README.md"].decode())["scores"].shape == (2, 2)


@pytest.mark.parametrize("is_private", [False, True])
def test_a_private_push_to_a_public_repository_gets_a_warning(hub, command, trained_bi, caplog, is_private):
    hub.repos["model", f"{USER}/mine"] = Repo(private=is_private)
    command("push", trained_bi, "mine", "--private")
    assert ("is public, and stays so" in caplog.text) != is_private
    assert "model.safetensors" in hub.repo("mine").files()


def test_a_folder_with_nothing_to_push_makes_no_repository(hub, command, refusal, tmp_path):
    assert "neither a model nor" in refusal(command, "push", tmp_path, "mine")
    assert "holds no results" in refusal(command, "push", tmp_path, "mine", "--results-only")
    assert not hub.repos


@pytest.mark.parametrize(
    "flag", ["--data_dir", "--training_sets", "--pooling", "--teacher", "--resume_from_checkpoint"]
)
def test_a_run_with_bad_input_makes_no_repository(hub, run_kpm, refusal, tmp_path, flag):
    assert "absent" in refusal(run_kpm, tmp_path, *PUSH, flag, "./absent")
    assert not hub.repos


def test_a_scorers_run_with_bad_input_makes_no_repository(hub, kph_flags, refusal, tmp_path):
    from kpa.training.kph.run import main

    assert "absent" in refusal(main, [*kph_flags, "--output_dir", str(tmp_path), *PUSH, "--corpora_dir", "absent"])
    assert not hub.repos


def test_an_editors_run_pushes_its_adapter(hub, tiny_backbone, tmp_path, monkeypatch):
    from kpa.training import editor

    monkeypatch.setattr(
        editor, "labelled_texts", lambda: (8 * [editor.Example("it is safe", {}, editor.CLEAN, "")], {})
    )
    flags = ["--model_name_or_path", tiny_backbone("bert", 1), "--max_steps", 1, "--output_dir", tmp_path / "out"]
    editor.main([*map(str, flags), *PUSH])
    files = {"adapter_config.json", "adapter_model.safetensors", "all_results.json", "recipe.json"}
    assert hub.repo("mine").files().keys() == files
