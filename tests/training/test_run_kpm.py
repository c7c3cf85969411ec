import csv
import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import kpa
from kpa.data.groups import groups_of_pairs
from kpa.training.command_line import parse_arguments
from kpa.training.kpm import selection
from kpa.training.kpm.bi_trainer import GroupSampler
from kpa.training.kpm.run import ARGUMENTS
from kpa.training.kpm.splits import load_splits

ROOT = Path(__file__).parents[2]
EVALUATE = ("--do_train", "false")


def read(folder, name="all_results.json"):
    return json.loads((folder / name).read_text())


def flat(predictions):
    return {(arg_id, id): score for arg_id, scores in predictions.items() for id, score in scores.items()}


@pytest.mark.parametrize("kind", ["bi", "cross"])
def test_the_saved_model_gives_the_predictions_and_threshold_of_its_run(kind, trained_bi, trained_cross, toy_data):
    folder = trained_bi if kind == "bi" else trained_cross
    matcher = kpa.Matcher.from_pretrained(folder, precision="fp32")
    predictions = read(folder, "predictions_test.json")
    assert len(predictions) == 22
    for group in groups_of_pairs(kpa.load_dataset("argkp", toy_data)["test"].to_list()):
        scores = matcher.score(group.arguments.values(), group.key_points.values(), group.topic, group.stance)
        written = [[predictions[arg_id][id] for id in group.key_points] for arg_id in group.arguments]
        np.testing.assert_allclose(scores, written, atol=1e-5)
    assert matcher.threshold == read(folder)["threshold"]


def test_training_beats_the_untrained_baseline(trained_bi, run_kpm, tmp_path):
    baseline, trained = read(run_kpm(tmp_path, *EVALUATE)), read(trained_bi)
    assert trained["test_pair_ap"] > baseline["test_pair_ap"]
    assert not (tmp_path / "model.safetensors").exists()


def test_a_run_reports_every_figure_with_its_plot_and_mistakes(trained_cross):
    results = read(trained_cross)
    names = ["map_labelled", "map_strict_earlier", "map_relaxed_low", "f1_at_half", "accuracy_threshold"]
    names += ["recall_best_match", "precision_best_match_threshold", "f1_dual_threshold"]
    assert all(0 <= results[f"{split}_{name}"] <= 1 for split in ("eval", "test") for name in names)
    assert (trained_cross / "precision_recall_dev.png").read_bytes().startswith(b"\x89PNG")
    with (trained_cross / "mistakes_dev.csv").open(encoding="utf-8-sig") as file:
        mistakes = list(csv.DictReader(file))
    assert mistakes
    assert all((float(row["score"]) >= 0.5) != int(row["label"]) for row in mistakes)


@pytest.mark.parametrize(("measure", "best"), [("loss", min), ("map_avg", max)])
def test_the_best_checkpoint_is_kept(measure, best, run_kpm, tmp_path):
    flags = [
        "--architecture",
        "cross",
        "--learning_rate",
        0.05,
        "--lr_scheduler_type",
        "constant",
        "--max_steps",
        5,
    ]
    flags += ["--eval_strategy", "steps", "--eval_steps", 1, "--save_steps", 1, "--load_best_model_at_end"]
    run_kpm(tmp_path, *flags, "--metric_for_best_model", measure)
    history = read(tmp_path / "checkpoint-5", "trainer_state.json")["log_history"]
    figures = [entry[f"eval_{measure}"] for entry in history]
    assert len(figures) == 5
    assert read(tmp_path)[f"eval_{measure}"] == pytest.approx(best(figures))


def test_a_student_moves_towards_its_teacher(trained_cross, run_kpm, tmp_path):
    teacher = flat(read(trained_cross, "predictions_dev.json"))
    distances = []
    for weight in (0, 1):
        out = run_kpm(tmp_path / str(weight), "--teacher", trained_cross, "--teacher_weight", weight, "--max_steps", 25)
        student = flat(read(out, "predictions_dev.json"))
        distances.append(np.mean([abs(student[pair] - teacher[pair]) for pair in teacher]))
    assert distances[1] < distances[0]


def test_frozen_layers_stay_as_they_were_and_truncation_is_counted(run_kpm, tiny_backbone, tmp_path):
    run_kpm(tmp_path, "--architecture", "cross", "--frozen_layers", 3, "--max_length", 12)
    before, after = (load_file(folder / "model.safetensors") for folder in (tiny_backbone(), tmp_path))
    changed = {name for name in before if not np.array_equal(before[name], after[f"encoder.{name}"])}
    assert {name.split(".")[2] for name in changed} == {"3"}
    # Only the longest opening makes a pair longer than 12 tokens: 2 arguments, 3 key points, 2 stances.
    assert read(tmp_path)["test_truncated"] == 12


def test_a_finished_model_is_replaced_only_when_asked(trained_bi, run_kpm, tmp_path, capsys):
    folder = shutil.copytree(trained_bi, tmp_path / "model")
    weights = (folder / "model.safetensors").read_bytes()
    with pytest.raises(SystemExit):
        run_kpm(folder)
    assert "--overwrite_output_dir" in capsys.readouterr().err
    run_kpm(folder, *EVALUATE, "--model_name_or_path", folder, "--do_predict", "false")
    assert (folder / "model.safetensors").read_bytes() == weights
    assert read(folder)["test_map_avg"] == read(trained_bi)["test_map_avg"]
    run_kpm(folder, "--overwrite_output_dir")
    assert (folder / "model.safetensors").read_bytes() != weights
    assert not list(folder.glob("adapter/*"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sbert_fusion", "x"], "--architecture cross"),
        (["--pooling", "max"], "Unknown --pooling"),
        (["--architecture", "cross", *EVALUATE], "not a trained cross-encoder"),
        (["--architecture", "cross", "--contrastive_weight", 1], "for bi-encoders"),
        (["--metric_for_best_model", "bleu"], "map_avg"),
        (["--folds", 3, "--fold", 3], "--fold"),
        (["--data_dir", "absent"], "not a folder"),
        (["--learning_rate", 1e30], "NaN"),
    ],
)
def test_bad_flags_end_with_a_message_and_no_model(flags, message, run_kpm, tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        run_kpm(tmp_path, *flags)
    assert stop.value.code == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model.safetensors").exists()


@pytest.mark.parametrize(
    "recipe", sorted(ROOT.glob("model_cards/kpm-*/recipe.json")), ids=lambda path: path.parent.name
)
def test_recipes_parse_and_flags_override_them(recipe):
    model, _, _, args = parse_arguments(ARGUMENTS, [str(recipe), "--seed", "7"])
    assert (model.model_name_or_path, args.seed) == (json.loads(recipe.read_text())["model_name_or_path"], 7)


def test_folds_and_the_internal_test_hold_out_whole_topics(kpm_flags, tmp_path):
    def topics(*flags):
        _, data, _, args = parse_arguments(ARGUMENTS, kpm_flags(tmp_path, *flags))
        return {name: {group.topic for group in groups} for name, groups in load_splits(data, args).items()}

    plain, internal = topics(), topics("--internal_test")
    assert len(internal["internal_test"]) == 3
    assert internal["train"] == plain["train"] - internal["internal_test"]
    folds = [topics("--folds", 3, "--fold", fold, "--seed", fold) for fold in range(3)]
    assert sorted(topic for fold in folds for topic in fold["dev"]) == sorted(plain["train"] | plain["dev"])
    assert all(fold["train"].isdisjoint(fold["dev"] | plain["test"]) for fold in folds)


def test_an_epoch_has_every_argument_once_in_a_new_order():
    sampler = GroupSampler([7, 1, 12], batch_size=4, seed=0)
    first = list(sampler)
    sampler.set_epoch(1)
    assert sorted(first) == sorted(sampler) == list(range(20))
    assert first != list(sampler)


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(kpm_flags, run_kpm, tmp_path, capsys):
    flags = ["--use_topic", "--lora_rank", 2, "--max_steps", 60, "--save_steps", 20]
    killed = tmp_path / "killed"
    with subprocess.Popen([sys.executable, ROOT / "run_kpm.py", *kpm_flags(killed, *flags)]) as process:
        while not (killed / "checkpoint-40").exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    resumed = flat(read(run_kpm(killed, *flags), "predictions_dev.json"))
    assert "Resuming from" in capsys.readouterr().err
    assert resumed == pytest.approx(flat(read(run_kpm(tmp_path / "whole", *flags), "predictions_dev.json")), abs=1e-4)


@pytest.mark.parametrize("architecture", ["bi", "cross"])
def test_two_processes_train_and_predict_as_one_does(architecture, kpm_flags, run_kpm, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--main_process_port", port]
    launch += ["--config_file", ROOT / "configs" / "two_cpu_processes.yaml", ROOT / "run_kpm.py"]
    flags = [
        "--architecture",
        architecture,
        "--pooling",
        "avg_2ndlast",
        "--eval_strategy",
        "steps",
        "--eval_steps",
        2,
    ]
    subprocess.run([*launch, *kpm_flags(tmp_path / "two", *flags)], check=True, timeout=300)
    assert read(tmp_path / "two")["world_size"] == 2
    one = run_kpm(tmp_path / "one", *EVALUATE, "--model_name_or_path", tmp_path / "two")
    for name in ("predictions_dev.json", "predictions_test.json"):
        assert flat(read(tmp_path / "two", name)) == pytest.approx(flat(read(one, name)), abs=1e-6)


def test_selection_writes_the_papers_tables_and_resumes(kpm_flags, tiny_backbone, tiny_sbert, tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 5)
    backbones = [tiny_backbone("bert"), tiny_backbone("albert")]
    flags = kpm_flags(tmp_path, "--backbones", *backbones, "--sbert", tiny_sbert, "--internal_test", "--max_steps", 1)
    selection.main(flags)
    tables = {name: (tmp_path / f"{name}.md").read_text() for name in ("phase1", "phase2", "final")}
    assert [text.count("\n") - 2 for text in tables.values()] == [3, 16, 3]
    assert "| avg_sumlast4, topic, SBERT |" in tables["phase2"]
    written = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("all_results.json")}
    selection.main(flags)
    assert {file: file.stat().st_mtime_ns for file in tmp_path.rglob("all_results.json")} == written
    assert (tmp_path / "phase2.md").read_text() == tables["phase2"]


def test_cross_validation_averages_over_folds_and_seeds(kpm_flags, tmp_path):
    selection.main(kpm_flags(tmp_path, "--no_grid", "--folds", 2, "--seeds", 1, 2, "--max_steps", 1))
    runs = [read(file.parent)["eval_pair_ap"] for file in tmp_path.rglob("all_results.json")]
    with (tmp_path / "phase1.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert len(runs) == 4
    assert float(row["pair AP"]) == pytest.approx(np.mean(runs))
