import csv
import io
import json
import logging
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, log_loss, precision_score, recall_score
from transformers import AutoConfig, AutoModel, AutoTokenizer, Trainer

import kpa
from kpa.data.groups import groups_of_pairs
from kpa.evaluation.mean_average_precision import best_matches, bootstrap_interval
from kpa.hub.cards import model_card
from kpa.training.command_line import parse_arguments
from kpa.training.kpm import selection
from kpa.training.kpm.bi_trainer import GroupSampler
from kpa.training.kpm.doubts import warn_of_split
from kpa.training.kpm.run import ARGUMENTS, main
from kpa.training.kpm.scoring import ScoredSplit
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


@pytest.fixture(scope="module")
def half_trained(kpm_flags, tmp_path_factory):
    """Right only in part, so that its figures differ from each other."""
    out = tmp_path_factory.mktemp("half")
    main(kpm_flags(out, "--architecture", "cross"))
    return out


def predicted(folder, toy_data, split):
    """The groups, then their written scores and their labels, as [groups, arguments, key points]."""
    groups = groups_of_pairs(kpa.load_dataset("argkp", toy_data)[split.replace("dev", "validation")].to_list())
    written = read(folder, f"predictions_{split}.json")
    scores = [[[written[arg_id][id] for id in group.key_points] for arg_id in group.arguments] for group in groups]
    return groups, np.array(scores), np.array([group.labels for group in groups])


def official_map(scores, labels, matches, current=True):
    """Of each group's more confident half, the average precision of the best matches."""
    figures = []
    for group_scores, group_labels in zip(scores, labels, strict=True):
        kept = np.argsort(-group_scores.max(axis=1))[: len(group_scores) // 2]
        right = np.isin(group_labels[kept, group_scores[kept].argmax(axis=1)], matches)
        precision = average_precision_score(right, group_scores[kept].max(axis=1)) if right.any() else 0
        figures.append(precision * (right.mean() if current else 1))
    return np.mean(figures)


@pytest.mark.parametrize(("split", "prefix"), [("dev", "eval"), ("test", "test")])
def test_every_figure_follows_from_the_written_predictions(half_trained, toy_data, split, prefix):
    _, scores, labels = predicted(half_trained, toy_data, split)
    known, cuts = labels != -1, read(half_trained, "config.json")["thresholds"]
    expected = {
        "loss": log_loss(labels[known], scores[known]),
        "pair_ap": average_precision_score(labels[known], scores[known]),
        "map_labelled": official_map(np.where(known, scores, -1), labels, [1]),
    }
    for variant in "", "_earlier":
        strict, relaxed = (official_map(scores, labels, right, not variant) for right in ([1], [1, -1]))
        expected |= {f"map_strict{variant}": strict, f"map_relaxed{variant}": relaxed}
        expected[f"map_avg{variant}"] = (strict + relaxed) / 2
    rank, passes = (scores[..., None, :] > scores[..., None]).sum(axis=-1), scores >= cuts["normal"]
    runner_up = (rank == 1) & (scores >= cuts["loose"]) & passes.any(axis=-1, keepdims=True)
    decisions = {"at_half": scores >= 0.5, "threshold": passes, "best_match": rank == 0}
    decisions |= {"best_match_threshold": (rank == 0) & passes, "dual_threshold": (rank == 0) & passes | runner_up}
    for policy, matched in decisions.items():
        pairs = labels[known], matched[known]
        expected[f"accuracy_{policy}"] = accuracy_score(*pairs)
        for name, measure in ("precision", precision_score), ("recall", recall_score), ("f1", f1_score):
            expected[f"{name}_{policy}"] = measure(*pairs, zero_division=0)
    results = read(half_trained)
    assert {name: results[f"{prefix}_{name}"] for name in expected} == pytest.approx(expected)
    assert 0 < expected["pair_ap"] < 1 and 0 < expected["map_strict"] < 1


def test_the_intervals_are_those_of_the_written_predictions(half_trained, toy_data):
    predictions, references = [], []
    for group, scores, labels in zip(*predicted(half_trained, toy_data, "test"), strict=True):
        for arg_id, row, gold in zip(group.arguments, scores.tolist(), labels.tolist(), strict=True):
            argument = {"arg_id": arg_id, "key_point_ids": list(group.key_points)}
            predictions.append(argument | {"scores": row})
            references.append(argument | {"topic": group.topic, "stance": group.stance, "labels": gold})
    results = read(half_trained)
    for name, interval in bootstrap_interval(best_matches(predictions, references)).items():
        # The groups are drawn from in another order.
        assert (results[f"test_{name}_low"], results[f"test_{name}_high"]) == pytest.approx(interval, abs=0.1)


def test_the_threshold_has_the_best_f1_on_dev(half_trained, toy_data):
    _, scores, labels = predicted(half_trained, toy_data, "dev")
    scores, labels = scores[labels != -1], labels[labels != -1]
    best = max(f1_score(labels, scores >= cut) for cut in set(scores))
    assert f1_score(labels, scores >= read(half_trained)["threshold"]) == pytest.approx(best)


def test_a_run_writes_its_plot_and_its_most_confident_mistakes(half_trained, toy_data):
    assert (half_trained / "precision_recall_dev.png").read_bytes().startswith(b"\x89PNG")
    _, scores, labels = predicted(half_trained, toy_data, "dev")
    false, missed = scores[(labels == 0) & (scores >= 0.5)], scores[(labels == 1) & (scores < 0.5)]
    expected = [(0, score) for score in np.sort(false)[::-1][:25]] + [(1, score) for score in np.sort(missed)[:25]]
    with (half_trained / "mistakes_dev.csv").open(encoding="utf-8-sig") as file:
        mistakes = [(int(row["label"]), float(row["score"])) for row in csv.DictReader(file)]
    assert expected
    np.testing.assert_allclose(mistakes, expected, atol=1e-4)


def test_a_model_can_be_read_by_others_and_names_no_folder_of_this_machine(trained_bi, trained_cross, tiny_backbone):
    for folder in trained_bi, trained_bi / "adapter", trained_cross, trained_cross / "sbert":
        (weights,) = folder.glob("*.safetensors")
        assert weights.stat().st_mode == (folder / "config.json").stat().st_mode
        assert str(tiny_backbone()) not in (folder / "config.json").read_text()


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


@pytest.mark.parametrize("kind", ["bi", "cross"])
def test_a_student_moves_towards_its_teacher(kind, trained_cross, run_kpm, tmp_path):
    teacher = flat(read(trained_cross, "predictions_dev.json"))
    distances = []
    for weight in (0, 1):
        flags = ["--architecture", kind, "--teacher", trained_cross, "--teacher_weight", weight, "--max_steps", 25]
        out = run_kpm(tmp_path / str(weight), *flags)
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


def test_modernberts_lowest_layers_are_frozen_too(run_kpm, tiny_backbone, tmp_path):
    start, tokenizer = tmp_path / "start", AutoTokenizer.from_pretrained(tiny_backbone("roberta"))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    tokens = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = AutoConfig.for_model("modernbert", vocab_size=len(tokenizer), **sizes, **tokens)
    AutoModel.from_config(config).save_pretrained(start)
    tokenizer.save_pretrained(start)
    out = run_kpm(tmp_path / "out", "--model_name_or_path", start, "--frozen_layers", 2, "--max_steps", 1)
    before, after = (load_file(folder / "model.safetensors") for folder in (start, out))
    changed = {name for name in before if not np.array_equal(before[name], after[f"encoder.{name}"])}
    assert {name.split(".")[1] for name in changed if name.startswith("layers.")} == {"2"}


def test_a_trained_matcher_takes_a_new_max_length_and_else_keeps_its_own(trained_bi, run_kpm, tmp_path):
    short = run_kpm(tmp_path / "short", "--model_name_or_path", trained_bi, "--max_length", 8, "--max_steps", 1)
    same = run_kpm(tmp_path / "same", "--model_name_or_path", short, "--max_steps", 1)
    long = run_kpm(tmp_path / "long", "--model_name_or_path", short, "--max_length", 999, "--max_steps", 1)
    assert [read(folder, "config.json")["max_length"] for folder in (short, same, long)] == [8, 8, 256]
    assert read(short)["train_truncated"] > read(long)["train_truncated"] == 0


def test_flags_without_effect_get_a_warning(trained_bi, run_kpm, tiny_backbone, tmp_path, capsys):
    def ignored(*flags):
        run_kpm(tmp_path, "--do_predict", "false", *flags)
        said = capsys.readouterr().err
        idle = re.findall(r"--(\w+)", "".join(re.findall("No effect: .*", said)))
        return re.findall(r"--(\w+) (?:has no effect|freezes only)", said) + idle

    flags = [*EVALUATE, "--pooling", "cls", "--use_topic", "--max_length", 8, "--fold", 3, "--teacher", "any"]
    assert ignored(*flags) == ["fold", "pooling", "use_topic", "max_length", "teacher"]
    assert ignored(*EVALUATE, "--model_name_or_path", trained_bi, "--architecture", "bi", "--use_topic") == []
    assert ignored("--model_name_or_path", tiny_backbone("albert"), "--frozen_layers", 2) == ["frozen_layers"]


@pytest.mark.parametrize(
    ("flags", "lacking"),
    [
        ([], ["teacher", "miner", "use_topic"]),
        (["--use_topic", "--teacher", "TRAINED"], ["miner"]),
        (["--model_name_or_path", "TRAINED"], ["teacher", "miner"]),
        (["--architecture", "cross", "--use_topic"], ["teacher", "miner", "miner"]),
        (["--architecture", "cross", "--miner", "TRAINED"], ["teacher", "use_topic"]),
        (["--architecture", "cross", "--miner", "TRAINED", "--teacher", "TRAINED"], []),
    ],
)
def test_loss_flags_warn_of_what_they_need(flags, lacking, trained_bi, run_kpm, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Trainer, "train", lambda *_, **__: sys.exit())
    flags = [trained_bi if flag == "TRAINED" else flag for flag in flags]
    with pytest.raises(SystemExit):
        run_kpm(tmp_path, "--teacher_weight", 0.2, "--mined_pairs", 2, "--topic_dropout", 0.2, *flags)
    assert re.findall(r"has no effect without --(\w+)", capsys.readouterr().err) == lacking


def test_an_untrained_encoder_predicts_beside_a_dev_split_without_labels(run_kpm, toy_data, tmp_path):
    data = shutil.copytree(toy_data, tmp_path / "data")
    (data / "labels_dev.csv").write_text(re.sub(",[01]\n", ",-1\n", (data / "labels_dev.csv").read_text()))
    results = read(run_kpm(tmp_path / "out", *EVALUATE, "--do_eval", "false", "--data_dir", data))
    assert "test_map_avg" in results and "threshold" not in results


@pytest.mark.parametrize(
    ("split", "flags"),
    [
        ("test", []),
        ("dev", ["--do_eval", "false"]),
        ("dev", [*EVALUATE, "--do_eval", "false"]),
        ("train", ["--threshold_split", "train"]),
    ],
)
def test_a_split_too_small_for_map_is_named_before_training(split, flags, run_kpm, toy_data, tmp_path, capsys):
    labels = shutil.copytree(toy_data, tmp_path / "data") / f"labels_{split}.csv"
    labels.write_text("\n".join(labels.read_text().splitlines()[:3]))
    with pytest.raises(SystemExit, match="1"):
        run_kpm(tmp_path / "out", "--data_dir", labels.parent, *flags)
    assert f"The {split} split is too small" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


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
    assert "overwrite" not in (folder / "recipe.json").read_text() + (folder / "README.md").read_text()


def test_a_new_model_leaves_the_users_files_and_no_adapter_of_the_last(trained_bi, run_kpm, tmp_path):
    folder = shutil.copytree(trained_bi / "adapter", tmp_path / "model")
    (folder / "mistakes_annotated.csv").write_text("mine")
    run_kpm(folder, "--overwrite_output_dir", "--resume_from_checkpoint", "true", "--max_steps", 1)
    assert (folder / "mistakes_annotated.csv").exists() and not list(folder.glob("adapter*"))
    assert "resume_from_checkpoint" not in read(folder, "recipe.json")


@pytest.mark.parametrize("name", ["recipe", "run"])
def test_a_recipe_among_the_outputs_is_kept(name, kpm_flags, tmp_path):
    (recipe := tmp_path / f"{name}.json").write_text('{"seed": 7}')
    main([str(recipe), *kpm_flags(tmp_path, "--overwrite_output_dir", "--do_predict", "false", "--max_steps", 1)])
    assert read(tmp_path, f"{name}.kept-1.json") == {"seed": 7}


def test_other_data_replaces_a_models_own_results_only_when_asked(trained_bi, toy_data, run_kpm, tmp_path, capsys):
    folder, mine = shutil.copytree(trained_bi, tmp_path / "model"), shutil.copytree(toy_data, tmp_path / "mine")
    own = [*EVALUATE, "--model_name_or_path", folder, "--do_predict", "false"]
    for flag, value in ("data_dir", mine), ("max_eval_samples", 4), ("folds", 2):
        with pytest.raises(SystemExit, match="1"):
            run_kpm(folder, *own, f"--{flag}", value)
        assert f"other flags ({flag} was" in capsys.readouterr().err
    assert read(folder) == read(trained_bi)
    results = read(run_kpm(folder, *own, "--data_dir", mine, "--overwrite_output_dir"))
    assert {"train_loss", "eval_map_avg"} <= results.keys() and "test_map_avg" not in results


def test_figures_on_other_data_reach_no_card_and_no_later_results(trained_bi, toy_data, run_kpm, tmp_path):
    folder, mine = shutil.copytree(trained_bi, tmp_path / "model"), shutil.copytree(toy_data, tmp_path / "mine")
    own = [*EVALUATE, "--model_name_or_path", folder]
    assert "test_map_avg" in read(run_kpm(folder, *own, "--data_dir", mine, "--overwrite_output_dir"))
    assert not model_card(folder).data.eval_results
    assert "test_map_avg" not in read(run_kpm(folder, *own, "--do_predict", "false"))
    assert not (folder / "predictions_test.json").exists()
    assert {result.dataset_split for result in model_card(folder).data.eval_results} == {"validation"}


def test_nor_do_those_of_another_model(trained_bi, run_kpm, tmp_path):
    folder = shutil.copytree(trained_bi, tmp_path / "model")
    assert "eval_map_avg" in read(run_kpm(folder, *EVALUATE, "--overwrite_output_dir"))
    assert not model_card(folder).data.eval_results and "no figures are given" in model_card(folder).text


def test_no_adapter_is_saved_for_a_backbone_that_the_run_replaces(tiny_backbone, run_kpm, tmp_path):
    folder = shutil.copytree(tiny_backbone(), tmp_path / "model")
    run_kpm(folder, "--model_name_or_path", folder, "--lora_rank", 2, "--max_steps", 1, "--overwrite_output_dir")
    assert "train_loss" in read(folder) and not (folder / "adapter").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sbert_fusion", "x"], "--architecture cross"),
        (["--architecture", "cross", "--sbert_fusion", "default"], "default is a matcher"),
        (["--languages", "German"], "such as de"),
        (["--encoder_dropout", 2], "between 0 and 1"),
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


def test_a_checkpoint_with_fusion_scores_as_its_model(trained_cross, run_kpm, tmp_path):
    run_kpm(tmp_path, *EVALUATE, "--model_name_or_path", trained_cross / "checkpoint-4")
    scores, expected = (flat(read(folder, "predictions_dev.json")) for folder in (tmp_path, trained_cross))
    assert scores == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("flags", [EVALUATE, ()])
def test_an_adapters_checkpoint_is_refused_with_what_to_name(flags, trained_bi, run_kpm, tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        run_kpm(tmp_path, *flags, "--model_name_or_path", trained_bi / "checkpoint-30")
    assert "resumed but not loaded. Name that run's --output_dir" in capsys.readouterr().err


def test_a_revision_of_a_folder_gets_one_warning(trained_cross, run_kpm, tmp_path, capsys):
    flags = ["--architecture", "cross", "--model_name_or_path", trained_cross, "--model_revision", "v9"]
    run_kpm(tmp_path, *EVALUATE, *flags)
    assert capsys.readouterr().err.count(f"'v9' has no effect, since {trained_cross} is not loaded from") == 1


@pytest.mark.parametrize(("flag", "message"), [("--sbert_fusion", "is a matcher"), ("--miner", "comes to no pair")])
def test_a_fused_matcher_and_too_few_mined_pairs_are_refused(flag, message, trained_bi, run_kpm, tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        run_kpm(tmp_path, "--architecture", "cross", flag, trained_bi, "--mined_pairs", 0.01)
    assert message in capsys.readouterr().err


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


def test_no_mixed_in_group_holds_a_held_out_text(kpm_flags, data_dir, tmp_path, monkeypatch):
    trained = []
    monkeypatch.setattr(Trainer, "train", lambda trainer, **_: trained.extend(trainer.groups) or sys.exit())
    flags = ["--data_dir", data_dir("argkp"), "--training_sets", "coded_comments", "--max_train_samples", 50]
    with pytest.raises(SystemExit):
        main(kpm_flags(tmp_path, *flags, "--folds", 4, "--max_eval_samples", 2))
    subjects = {group.name for group in trained if group.name.startswith("argkp-")}
    # Fold 0 holds out homeschooling, journalism, patents and space.
    assert subjects == {f"argkp-{name}" for name in ("cannabis", "libertarianism", "marriage", "military", "voting")}


@pytest.mark.parametrize("flag", ["--teacher", "--miner", "--model_name_or_path"])
def test_a_hold_out_warns_of_a_shipped_model(flag, kpm_flags, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kpa.training.kpm.run.train", lambda *_: sys.exit())
    for hold_out in [], ["--internal_test"], ["--folds", 2]:
        with pytest.raises(SystemExit):
            main(kpm_flags(tmp_path, flag, "accurate", *hold_out))
        assert ("'accurate' learned from ArgKP's train split" in capsys.readouterr().err) == bool(hold_out)


def test_an_epoch_has_every_argument_once_in_a_new_order():
    sampler = GroupSampler([7, 1, 12], batch_size=4, seed=0)
    first = list(sampler)
    sampler.set_epoch(1)
    assert sorted(first) == sorted(sampler) == list(range(20))
    assert first != list(sampler)


@pytest.fixture
def checkout(tmp_path, tiny_backbone, toy_data, monkeypatch):
    """The working folder is a checkout whose default recipe is tiny."""
    recipe = {"model_name_or_path": str(tiny_backbone("bert", 1)), "data_dir": str(toy_data), "output_dir": "runs/it"}
    recipe |= {"use_topic": True, "lora_rank": 2, "learning_rate": 0.003, "max_steps": 60, "save_steps": 5}
    recipe |= {"do_train": True, "do_eval": True, "precision": "fp32", "disable_tqdm": True}
    (tmp_path / "model_cards/kpm-default").mkdir(parents=True)
    (tmp_path / "model_cards/kpm-default/recipe.json").write_text(json.dumps(recipe))
    for name in "run_kpm.py", "model_cards/template.md":
        shutil.copy(ROOT / name, tmp_path / name)
    for name in "kpa", "data_scripts":
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.setattr("kpa.runtime.folders._PACKAGE", tmp_path / "kpa")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_bare_command_says_what_it_trains_and_if_killed_resumes_to_the_same_model(checkout, capsys):
    launch = [sys.executable, "-m", "accelerate.commands.launch", "run_kpm.py"]
    with subprocess.Popen(launch, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while not Path("runs/it/checkpoint-10").exists() and process.poll() is None:
            time.sleep(0.002)
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        said = process.stderr.read()
    assert process.returncode == -signal.SIGKILL, said
    assert "writes it to runs/it" in said and "    model_cards/kpm-default/recipe.json --output_dir" in said
    main([])
    assert "Resuming from" in capsys.readouterr().err
    main(["model_cards/kpm-default/recipe.json", "--output_dir", "runs/whole", "--save_strategy", "no"])
    resumed, whole = (flat(read(checkout / "runs" / name, "predictions_dev.json")) for name in ("it", "whole"))
    assert resumed == pytest.approx(whole, abs=1e-4)


def test_a_run_is_not_resumed_with_other_settings(run_kpm, tmp_path, capsys):
    usual = ["--save_steps", 2, "--do_predict", "false"]
    out = run_kpm(tmp_path / "out", *usual)
    (out / "model.safetensors").unlink()
    record = read(out, "run.json")
    named = ["--resume_from_checkpoint", out / "checkpoint-2", "--output_dir", tmp_path / "other"]
    for flags, change in [
        (["--learning_rate", 0.1], "learning_rate was 0.003, now 0.1"),
        (["--seed", 7, "--use_topic"], "use_topic was False, now True, seed was 42, now 7"),
        (["--max_steps", 6, *named], "max_steps was 4, now 6"),
    ]:
        with pytest.raises(SystemExit, match="1"):
            run_kpm(out, *usual, *flags)
        assert f"({change})" in capsys.readouterr().err
    assert read(out, "run.json") == record
    run_kpm(out, *usual, "--logging_steps", 1)
    assert "Resuming from" in capsys.readouterr().err


@pytest.fixture
def cut_off(run_kpm, toy_data, tmp_path):
    """Runs again what was cut off in `tmp_path / "out"`, on a copy of the data."""
    flags = ["--data_dir", shutil.copytree(toy_data, tmp_path / "data"), "--max_steps", 1, "--do_predict", "false"]
    (run_kpm(tmp_path / "out", *flags) / "model.safetensors").unlink()
    return lambda *more: run_kpm(tmp_path / "out", *flags, *more)


def change_a_label(folder):
    file = folder / "labels_train.csv"
    file.write_text(file.read_text().replace(",1\n", ",0\n", 1))


def test_a_models_own_results_on_changed_files_get_a_warning(run_kpm, toy_data, tmp_path, capsys):
    data = ["--data_dir", shutil.copytree(toy_data, tmp_path / "data")]
    folder = run_kpm(tmp_path / "out", *data, "--max_steps", 1, "--languages", "de")
    assert "languages: de.\n" in (folder / "README.md").read_text()
    for is_changed in False, True:
        run_kpm(folder, *data, *EVALUATE, "--model_name_or_path", folder)
        assert ("have changed since" in capsys.readouterr().err) == is_changed
        change_a_label(tmp_path / "data")


def test_an_evaluation_leaves_no_file_of_another_models(trained_bi, run_kpm, tmp_path):
    assert list(run_kpm(tmp_path, *EVALUATE, "--model_name_or_path", trained_bi).glob("*_test.*"))
    assert not list(run_kpm(tmp_path, *EVALUATE, "--do_predict", "false").glob("*_test.*"))


def test_a_run_is_not_resumed_on_changed_files(cut_off, tmp_path, capsys):
    change_a_label(tmp_path / "data")
    with pytest.raises(SystemExit, match="1"):
        cut_off()
    assert "(the checksum of data_dir was" in capsys.readouterr().err


def forget(flag, record):
    record.write_text(json.dumps({name: own for name, own in json.loads(record.read_text()).items() if name != flag}))


def test_a_flag_that_is_newer_than_a_run_had_its_default_there(cut_off, tmp_path, capsys):
    forget("frozen_layers", tmp_path / "out/run.json")
    with pytest.raises(SystemExit, match="1"):
        cut_off("--frozen_layers", 1)
    assert "(frozen_layers was 0, now 1)" in capsys.readouterr().err
    cut_off()
    assert "Resuming from" in capsys.readouterr().err


def test_neither_a_typo_nor_a_resume_costs_a_checkpoint(cut_off, tmp_path, capsys):
    out = tmp_path / "out"
    kept = [shutil.copytree(out / "checkpoint-1", out / name) for name in ("checkpoint-best", "checkpoint-1.bak")]
    for flags, message in [
        (["--overwrite_output_dir", "--teacher", "./absent"], "absent"),
        (["--save_total_limit", 1], "would delete"),
    ]:
        with pytest.raises(SystemExit, match="1"):
            cut_off(*flags)
        assert message in capsys.readouterr().err
    cut_off()
    assert f"Resuming from {out / 'checkpoint-1'}\n" in capsys.readouterr().err
    assert all((folder / "model.safetensors").exists() for folder in kept)


@pytest.mark.parametrize("flag", ["--model_name_or_path", "--teacher"])
def test_a_run_does_not_delete_a_checkpoint_that_it_reads(cut_off, tmp_path, capsys, flag):
    with pytest.raises(SystemExit, match="1"):
        cut_off(flag, f"{tmp_path}/out/checkpoint-1/", "--overwrite_output_dir")
    assert "which this run would delete" in capsys.readouterr().err
    assert (tmp_path / "out/checkpoint-1/model.safetensors").exists()


def test_a_folder_is_the_same_however_its_path_is_written(cut_off, tmp_path, capsys):
    cut_off("--data_dir", f"{tmp_path}/data/")
    said = capsys.readouterr().err
    assert "Resuming from" in said and "only weights" not in said


def test_a_checkpoint_without_its_schedule_resumes_with_a_warning(cut_off, tmp_path, capsys):
    (tmp_path / "out/checkpoint-1/scheduler.pt").unlink()
    cut_off()
    assert "has only weights, as with --save_only_model" in capsys.readouterr().err


def test_an_adapter_or_another_spelling_of_its_data_is_still_known_to_have_seen_the_topics(
    trained_bi, run_kpm, toy_data, tmp_path, capsys
):
    flags = ["--model_name_or_path", trained_bi / "adapter", "--data_dir", f"{toy_data}/", "--folds", 2]
    run_kpm(tmp_path, *EVALUATE, *flags)
    assert "was trained with other --folds" in capsys.readouterr().err


def test_arguments_that_are_in_train_too_get_a_warning(run_kpm, toy_data, tmp_path, capsys):
    data = shutil.copytree(toy_data, tmp_path / "data")
    for file in data.glob("*_train.csv"):
        shutil.copy(file, data / file.name.replace("train", "dev"))
    run_kpm(tmp_path / "out", "--data_dir", data, "--max_steps", 1)
    assert re.findall(r"(\d+) of the \1 arguments of (\w+) are in train too", capsys.readouterr().err)[0][1] == "dev"


def test_a_selection_is_bound_to_its_data_once_a_run_has_finished(kpm_flags, toy_data, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 5)
    data = shutil.copytree(toy_data, tmp_path / "data")
    flags = kpm_flags(tmp_path / "out", "--no_grid", "--max_steps", 1, "--data_dir", data)
    with pytest.raises(SystemExit, match="1"):
        selection.main([*flags, "--data_dir", "absent"])
    selection.main(flags)
    forget("frozen_layers", tmp_path / "out/selection.json")
    with pytest.raises(SystemExit, match="1"):
        selection.main([*flags, "--frozen_layers", "1"])
    assert "(frozen_layers was 0, now 1)" in capsys.readouterr().err
    change_a_label(data)
    with pytest.raises(SystemExit, match="1"):
        selection.main(flags)
    assert "(the checksum of data_dir was" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--teacher", "--backbones"])
def test_a_selection_is_bound_to_its_local_models(flag, kpm_flags, trained_bi, run_kpm, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 5)
    local = shutil.copytree(trained_bi, tmp_path / "local")
    flags = kpm_flags(tmp_path / "out", "--no_grid", "--max_steps", 1, flag, local)
    selection.main(flags)
    run_kpm(local, "--max_steps", 1, "--overwrite_output_dir")
    with pytest.raises(SystemExit, match="1"):
        selection.main(flags)
    assert "(the fingerprint of" in capsys.readouterr().err


def test_a_selection_with_nothing_to_test_on_stops_before_any_run(kpm_flags, toy_data, tmp_path, capsys):
    data = shutil.copytree(toy_data, tmp_path / "data", ignore=shutil.ignore_patterns("*_test.csv"))
    with pytest.raises(SystemExit, match="1"):
        selection.main(kpm_flags(tmp_path / "out", "--data_dir", data))
    assert "needs a test split" in capsys.readouterr().err and not (tmp_path / "out/runs").exists()


@pytest.mark.parametrize("architecture", ["bi", "cross"])
def test_batches_can_be_made_by_data_workers_that_are_not_forked(
    architecture, run_kpm, tiny_sbert, tmp_path, monkeypatch
):
    sent, make_loader = [], Trainer.get_train_dataloader

    def through_pickle(trainer):
        sent.append(pickle.dumps((trainer.data_collator, trainer.train_dataset)))
        trainer.data_collator, trainer.train_dataset = pickle.loads(sent[-1])
        return make_loader(trainer)

    monkeypatch.setattr(Trainer, "get_train_dataloader", through_pickle)
    fusion = ["--sbert_fusion", tiny_sbert] * (architecture == "cross")
    run_kpm(tmp_path, "--architecture", architecture, *fusion, "--max_steps", 1, "--do_predict", "false")
    assert b"Trainer" not in sent[0]


def test_selection_writes_the_papers_tables_and_resumes(kpm_flags, tiny_backbone, tiny_sbert, tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 5)
    monkeypatch.setattr("kpa.training.kpm.run.plot_precision_recall", lambda *_: None)  # 21 times the same code
    backbones = [tiny_backbone("bert"), tiny_backbone("albert")]
    flags = kpm_flags(tmp_path, "--backbones", *backbones, "--sbert", tiny_sbert, "--internal_test", "--max_steps", 1)
    flags += ["--save_strategy", "no"]
    selection.main(flags)
    tables = {name: (tmp_path / f"{name}.md").read_text() for name in ("phase1", "phase2", "final")}
    assert [text.count("\n") - 2 for text in tables.values()] == [3, 16, 3]
    assert "| avg_sumlast4, topic, SBERT |" in tables["phase2"]
    written = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("all_results.json")}
    selection.main(flags)
    assert {file: file.stat().st_mtime_ns for file in tmp_path.rglob("all_results.json")} == written
    assert (tmp_path / "phase2.md").read_text() == tables["phase2"]


def test_cross_validation_averages_over_folds_and_seeds_whatever_the_locale(kpm_flags, toy_data, tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 5)
    flags = ["--data_dir", shutil.copytree(toy_data, tmp_path / "données"), "--max_steps", 1]
    flags = kpm_flags(tmp_path, *flags, "--no_grid", "--folds", 2, "--seeds", 1, 2)
    selection.main(flags)
    monkeypatch.setattr(io, "text_encoding", lambda encoding, *_: encoding or "cp1252")  # as on Windows
    selection.main(flags)
    runs = [read(file.parent)["eval_pair_ap"] for file in tmp_path.rglob("all_results.json")]
    with (tmp_path / "phase1.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert len(runs) == 4
    assert float(row["pair AP"]) == pytest.approx(np.mean(runs))


def keep_labels(data, keeps):
    header, *rows = (file := data / "labels_test.csv").read_text().splitlines()
    file.write_text("\n".join([header, *filter(keeps, rows)]) + "\n")


def test_a_group_without_labels_is_predicted_and_not_measured(trained_bi, run_kpm, toy_data, tmp_path, capsys):
    data = shutil.copytree(toy_data, tmp_path / "data")
    first = (data / "labels_test.csv").read_text().splitlines()[1].split(",")[0].rpartition("_")[0]
    keep_labels(data, lambda row: row.startswith(f"{first}_"))
    out = run_kpm(tmp_path / "out", *EVALUATE, "--model_name_or_path", trained_bi, "--data_dir", data)
    assert "have no labels, so they are predicted and not measured" in capsys.readouterr().err
    groups = groups_of_pairs(kpa.load_dataset("argkp", data)["test"].to_list())
    (labelled,) = (group for group in groups if f"{first}_0" in group.arguments)
    written = read(out, "predictions_test.json")
    scores = np.array([[written[arg_id][id] for id in labelled.key_points] for arg_id in labelled.arguments])
    assert read(out)["test_map_strict"] == pytest.approx(ScoredSplit([labelled], [scores]).measures()["map_strict"])
    assert len(written) == 22


def test_a_split_that_is_scored_again_keeps_no_earlier_figure(run_kpm, toy_data, tmp_path, capsys):
    flags = ["--data_dir", data := shutil.copytree(toy_data, tmp_path / "data"), "--max_steps", 1]
    folder = run_kpm(tmp_path / "out", *flags)
    flags += [*EVALUATE, "--do_eval", "false", "--model_name_or_path", folder]
    keep_labels(data, lambda row: row.endswith(",1"))
    run_kpm(folder, *flags)
    assert "labels of test lack matches (1) or non-matches (0)" in capsys.readouterr().err
    (data / "labels_test.csv").unlink()
    results = read(run_kpm(folder, *flags))
    assert "eval_map_strict" in results and "test_map_strict" not in results
    assert [file.name for file in folder.glob("mistakes_*")] == ["mistakes_dev.csv"]


def test_a_model_from_another_fold_gets_a_warning(run_kpm, tmp_path, capsys):
    folder = run_kpm(tmp_path / "out", "--folds", 2, "--max_steps", 1)
    for place, folds in enumerate([["--folds", 2], ["--folds", 2, "--fold", 1], []]):
        run_kpm(tmp_path / str(place), *EVALUATE, "--model_name_or_path", folder, *folds)
        assert ("was trained with other --folds" in capsys.readouterr().err) == bool(place)
    run_kpm(tmp_path / "test", *EVALUATE, "--model_name_or_path", folder, "--do_eval", "false")
    (folder / "recipe.json").write_text("")
    run_kpm(tmp_path / "odd", *EVALUATE, "--model_name_or_path", folder)
    assert "was trained with other --folds" not in capsys.readouterr().err


def test_arguments_that_share_an_id_get_a_warning(toy_data, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kpa"), "propagate", True)
    group = groups_of_pairs(kpa.load_dataset("argkp", toy_data)["test"].to_list())[0]
    warn_of_split("dev", [group, group])
    assert f"{len(group.arguments)} arguments of dev share an id" in caplog.text


def test_a_checkpoint_keeps_no_threshold_of_its_start_and_smoothing_is_declined(
    trained_cross, run_kpm, tmp_path, capsys
):
    run_kpm(tmp_path, "--model_name_or_path", trained_cross, "--label_smoothing_factor", 0.1)
    assert "--label_smoothing_factor has no effect" in capsys.readouterr().err
    assert read(tmp_path, "config.json")["thresholds"]
    assert not read(tmp_path / "checkpoint-4", "config.json").get("thresholds")


def test_the_internal_test_needs_no_test_split(toy_data, kpm_flags, tmp_path):
    data = shutil.copytree(toy_data, tmp_path / "data", ignore=shutil.ignore_patterns("*test*"))
    _, arguments, _, args = parse_arguments(
        ARGUMENTS, kpm_flags(tmp_path / "out", "--data_dir", data, "--internal_test")
    )
    assert set(load_splits(arguments, args)) == {"train", "dev", "internal_test"}
