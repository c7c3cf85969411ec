import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from kpa import Matcher
from kpa.data.written_trees import read_written_trees
from kpa.hierarchy.forest import Hierarchy
from kpa.hierarchy.jsonl import Topic, read_topics, write_topics
from kpa.hierarchy.relations import CountedList, CountedPair
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.stored import read_scores
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.hub.cards import model_card
from kpa.training.kph.run import main
from kpa.training.kph.written_pairs import side_trees
from tests.hierarchy.tiny import few_written_trees, save_nli

TEXTS = ("it costs money", "it is safe", "it saves time")
GOLD = Hierarchy(TEXTS, ((0,), (1,), (2,)), (1, None, None))


@pytest.fixture(scope="module")
def files(tmp_path_factory, tiny_backbone):
    """Gold for two topics; two columns of scores that are right only in their mean; a list; an NLI model."""
    folder = tmp_path_factory.mktemp("kph")
    write_topics(folder / "ThinkP.jsonl", [Topic(name, "Cafe", GOLD) for name in "ab"])
    scores = {
        (0, 1): "0.8,0.8",
        (2, 1): "0.9,0",
        (1, 2): "0,0.9",
        (1, 0): "0,0",
        (0, 2): "0,0",
        (2, 0): "0,0",
    }
    rows = [f"{topic},{i},{j},{both}\n" for topic in "ab" for (i, j), both in scores.items()]
    (folder / "scores.csv").write_text("topic,specific_idx,general_idx,x,y\n" + "".join(rows))
    (folder / "mine.txt").write_text("\n".join(TEXTS))
    save_nli(tiny_backbone("bert", 1), folder / "nli")
    return folder


@pytest.fixture
def run(files, tmp_path):
    def run(*flags):
        usual = ["--data_dir", files, "--output_dir", tmp_path, "--precision", "fp32"]
        main([str(flag) for flag in (*usual, *flags)])
        return json.loads((tmp_path / "all_results.json").read_text())

    return run


@pytest.fixture
def refusal(run, capsys):
    def refusal(*flags):
        with pytest.raises(SystemExit, match="1"):
            run(*flags)
        return capsys.readouterr().err

    return refusal


def written_scores(folder, topic):
    return read_scores(folder / "scores.csv", ["score"], {topic: TEXTS})[0][0]


def test_several_columns_are_evaluated_as_their_mean(run, files, tmp_path):
    stored = ["--scores_file", files / "scores.csv", "--score_column", "x"]
    assert run(*stored)["f1"] < 1
    results = run(*stored, "y", "--builder", "greedy", "tncf")
    assert [results[name] for name in ("f1", "f1_cafe", "local_f1", "builder")] == [1, 1, 1, "greedy"]
    assert [topic.hierarchy for topic in read_topics(tmp_path / "hierarchies.jsonl")] == [GOLD, GOLD]
    assert "| F1, tncf | 1.000 | 1.000 |" in (tmp_path / "results.md").read_text()
    assert (tmp_path / "precision_recall.png").read_bytes().startswith(b"\x89PNG")


def test_a_failed_run_leaves_earlier_output_whole(run, refusal, files, tmp_path):
    run("--scores_file", files / "scores.csv", "--score_column", "x")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "no column 'z'" in refusal("--scores_file", files / "scores.csv", "--score_column", "z")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_users_list_is_arranged_and_printed(run, files, tmp_path, capsys):
    results = run("--key_points_file", files / "mine.txt", "--scorer", files / "nli", "--threshold", 0)
    assert capsys.readouterr().out == f"- {' | '.join(TEXTS)}\n"
    assert results["relations"] == len(read_topics(tmp_path / "hierarchies.jsonl")[0].hierarchy.relations()) == 6


def test_written_scores_serve_only_the_order_that_they_were_for(run, refusal, files, tmp_path, capsys):
    mine = Path(shutil.copy(files / "mine.txt", tmp_path))
    run("--key_points_file", mine, "--scorer", files / "nli")
    again = ["--key_points_file", mine, "--scores_file", tmp_path / "scores.csv", "--score_column", "score"]
    assert run(*again)["threshold"] == 0.5 and "Stored scores have no threshold" in capsys.readouterr().err
    mine.write_text("\n".join(reversed(TEXTS)))
    assert "Put the key points in that order" in refusal(*again)


@pytest.mark.parametrize("trains", [False, True])
def test_an_input_among_the_outputs_is_kept(run, quick, files, tmp_path, trains):
    run("--scores_file", files / "scores.csv", "--score_column", "x")
    stored = ["--scores_file", tmp_path / "scores.csv", "--score_column"]
    run(*stored, "score")
    shutil.copy(files / "scores.csv", tmp_path)
    run(*stored, "y", *quick * trains, "--overwrite_output_dir")
    assert [file.read_text() for file in tmp_path.glob("*.kept-*")] == [(files / "scores.csv").read_text()]


def test_key_points_named_as_an_obsolete_output_are_kept(run, files, tmp_path):
    run("--scorer", files / "nli")
    (tmp_path / "results.csv").write_text(mine := "\n".join(("text", *TEXTS)))
    run("--scorer", files / "nli", "--key_points_file", tmp_path / "results.csv")
    assert (tmp_path / "results.kept-1.csv").read_text() == mine


def test_a_matcher_is_no_scorer(refusal, quick, trained_bi):
    for folder in trained_bi, trained_bi / "adapter":
        assert "is a matcher" in refusal("--scorer", folder)
        for flag in "--model_name_or_path", "--similarity_model":
            assert "is a matcher" in refusal(*quick, flag, folder)


def test_a_matchers_results_in_the_folder_are_kept(run, run_kpm, files, tmp_path):
    earlier = (run_kpm(tmp_path, "--do_train", "false") / "all_results.json").read_text()
    run("--scores_file", files / "scores.csv", "--score_column", "x")
    assert earlier in [file.read_text() for file in tmp_path.glob("all_results*")]


def test_the_english_scorer_warns_of_other_languages_and_of_a_revision(run, tmp_path, capsys):
    (mine := tmp_path / "mine.txt").write_text("Das Personal ist freundlich\nDie Zimmer sind viel zu klein")
    run("--key_points_file", mine, "--scorer_revision", "v9", "--precision", "auto")
    said = capsys.readouterr().err
    assert "Use the scorer 'multilingual'" in said and "'v9' has no effect" in said and "no --data_dir" in said


def test_an_english_matcher_warns_of_other_languages(run, files, trained_bi, tmp_path, capsys):
    def warns(*flags):
        run("--scorer", "kpa-match", "--key_points_file", *flags)
        return "Use --matcher multilingual" in capsys.readouterr().err

    (german := tmp_path / "mine.txt").write_text("Das Personal ist freundlich\nDie Zimmer sind viel zu klein")
    assert warns(german) and not warns(files / "mine.txt") and not warns(german, "--matcher", trained_bi)


def test_kpa_match_and_inclusion_use_the_named_matcher(run, files, trained_bi, tmp_path):
    sentences = [f"{opening}{text} 0" for text in TEXTS for opening in ("", "I think ", "clearly ")]
    (tmp_path / "said.txt").write_text("\n".join(sentences))
    flags = ["--key_points_file", files / "mine.txt", "--sentences_file", tmp_path / "said.txt"]
    run(*flags, "--matcher", trained_bi, "--scorer", "kpa-match", "bininc")
    matcher = Matcher.from_pretrained(trained_bi, precision="fp32")
    matched = (matcher.score(sentences, TEXTS) >= matcher.threshold).astype(int)
    bininc = matched.T @ matched / np.maximum(matched.sum(axis=0), 1)[:, None]
    expected = (matcher.score(TEXTS, TEXTS) + bininc) / 2
    np.fill_diagonal(expected, 1)
    assert written_scores(tmp_path, "mine") == pytest.approx(expected)


@pytest.mark.parametrize("labeller", ["bininc", "nli"])
def test_weak_labels_from_a_folder_of_corpora_train_a_scorer(run, tiny_backbone, tmp_path, labeller):
    (corpora := tmp_path / "corpora").mkdir()
    survey = pd.read_csv(Path(__file__).parents[2] / "examples" / "library-survey.csv")
    survey[:60].to_csv(corpora / "survey.csv", index=False)
    nli = save_nli(tiny_backbone("bert", 1), tmp_path / "nli", ("entailment", "neutral"))
    flags = ["--corpora_dir", corpora, "--weak_labels", labeller]
    results = run("--do_train", "--model_name_or_path", nli, "--max_steps", 2, "--negatives_per_positive", 1, *flags)
    assert 0 < results["train_positives"] <= results["train_pairs"] <= 2 * results["train_positives"]
    assert load_text_scorer(str(tmp_path), "fp32")(TEXTS) == pytest.approx(written_scores(tmp_path, "a"))


def test_a_scorer_trained_on_labelled_trees_weighs_the_sentences_too(run, files, trained_bi, tmp_path, monkeypatch):
    sides = [tree for subject in few_written_trees() for tree in side_trees(subject)]
    trees = [replace(tree, comments=tree.key_points) for tree in sides]
    monkeypatch.setattr("kpa.training.kph.training.tidy_trees", lambda: (trees[:2], trees[2:]))
    shares = {0.9: "repeat", 0.3: "close", 0.2: "distinct"}
    repeats = [
        (CountedPair(*TEXTS[:2], False, dice), label, source) for dice, label in shares.items() for source in "abc"
    ]
    monkeypatch.setattr("kpa.training.kph.training.labelled_repeats", lambda: repeats * 5)
    is_under = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]], bool)
    counted = CountedList(TEXTS, np.zeros(3, bool), 0.9 * is_under + np.eye(3), ~np.eye(3, dtype=bool))
    monkeypatch.setattr("kpa.training.kph.training.labelled_lists", lambda: [(counted, is_under, s) for s in "abc"])
    mine = ["--key_points_file", files / "mine.txt", "--matcher", trained_bi]
    (tmp_path / "said.txt").write_text("\n".join([*TEXTS, "it costs a lot of money"]))
    said = [*mine, "--sentences_file", tmp_path / "said.txt"]
    results = run("--do_train", "--labelled_trees", "--model_name_or_path", files / "nli", "--max_steps", 1, *said)
    assert min(results[f"held_out_f1_by_{kind}"] for kind in ("texts", "sentences", "both")) > 0.1
    assert [results[f"held_out_merged_{label}"] for label in shares.values()] == [15, 0, 0]
    scorer = load_text_scorer(str(tmp_path), "fp32")
    assert (scorer.repeat_chances([pair for pair, *_ in repeats[::3]]) > 0.5).tolist() == [True, False, False]
    assert results["held_out_parents_average_precision"] == 1
    assert (scorer.parent_chances(counted) > 0.5).tolist() == is_under.tolist()
    just_trained = written_scores(tmp_path, "mine")
    run("--scorer", tmp_path, *said)
    assert written_scores(tmp_path, "mine") == pytest.approx(just_trained, abs=1e-5)
    run("--scorer", tmp_path, *mine, "--overwrite_output_dir")
    assert written_scores(tmp_path, "mine") != pytest.approx(just_trained, abs=1e-3)


NO_HEADER = "".join(f"{number},we think that {text}\n" for number, text in enumerate(TEXTS))


@pytest.mark.parametrize(
    ("flag", "content", "ending"),
    [
        ("--sentences_file", f"comment,review\n{TEXTS[0]},{TEXTS[1]}\n", "'comment', 'review'. Keep only one of"),
        ("--sentences_file", NO_HEADER, "like column names. Add a header."),
        ("--key_points_file", NO_HEADER, "like column names. Add a header."),
        ("--corpora_dir", f"text\n{TEXTS[0]}\n", ". Add comments, or leave that file out."),
    ],
)
def test_an_unusable_file_gets_a_way_out_that_this_script_has(refusal, files, tmp_path, flag, content, ending):
    (folder := tmp_path / "input").mkdir()
    (file := folder / "said.csv").write_text(content)
    given = [folder, "--do_train", "--model_name_or_path", files / "nli"] if flag == "--corpora_dir" else [file]
    message = refusal("--key_points_file", files / "mine.txt", flag, *given)
    assert ending in message and str(file) in message and "--text-column" not in message


def test_flags_without_effect_get_a_warning(run, quick, files, trained_bi, capsys):
    def ignored(*flags):
        run("--key_points_file", files / "mine.txt", "--matcher", trained_bi, *flags)
        return re.findall(r"--(\w+) has no effect", capsys.readouterr().err)

    idle = ["--sentences_file", files / "mine.txt"]
    assert ignored("--scorer", files / "nli", *idle) == ["sentences_file", "matcher"]
    assert ignored("--scorer", "bininc", *idle) == []
    assert ignored("--scorer", "kpa-match") == []
    assert ignored(*quick) == ["matcher"]
    assert ignored(*quick, "--themed_trees", "--overwrite_output_dir") == []
    unused = ["--neighbours", 2, "--weak_labels", "nli"]
    assert ignored(*quick, "--themed_trees", "--overwrite_output_dir", *unused) == ["neighbours", "weak_labels"]


def test_an_idle_revision_gets_the_same_warning_whatever_the_model(run, quick, files, trained_bi, capsys):
    def idle(*flags):
        run("--key_points_file", files / "mine.txt", "--matcher", trained_bi, *flags)
        return re.findall(r"revision '(\w+)' has no effect, since (.+) is not loaded", capsys.readouterr().err)

    assert idle("--scorer", files / "nli", "--scorer_revision", "v1") == [("v1", str(files / "nli"))]
    assert idle("--scorer", "kpa-match", "--scorer_revision", "v2") == [("v2", "the scorer")]
    assert idle(*quick, "--similarity_model", "default", "--similarity_revision", "v3") == [("v3", "default")]


def test_a_trained_scorer_and_its_adapter_load_back_with_the_same_scores(run, refusal, files, tmp_path, monkeypatch):
    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", few_written_trees)
    flags = ["--do_train", "--written_trees", "--model_name_or_path", files / "nli", "--max_steps", 5]
    flags += [
        "--similarity_model",
        files / "nli",
        "--neighbours",
        2,
        "--lora_rank",
        2,
        "--learning_rate",
        0.05,
    ]
    results = run(*flags)
    assert {"train_loss", "held_out_f1_by_texts", "f1"} <= results.keys()
    for folder in tmp_path, tmp_path / "adapter":
        scorer = load_text_scorer(str(folder), "fp32")
        assert scorer(TEXTS) == pytest.approx(written_scores(tmp_path, "a"), abs=1e-3)
        assert scorer.threshold == results["threshold"] and list(scorer.config.relations) == ["texts"]
    untrained = load_text_scorer(str(files / "nli"), "fp32")
    assert abs(scorer.entailment.run([TEXTS[:2]]) - untrained.entailment.run([TEXTS[:2]]))[0, 0] > 0.1
    assert "holds a finished model" in refusal(*flags)


def test_a_run_that_was_cut_off_resumes_to_the_same_model(run, files, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", few_written_trees)
    flags = ["--do_train", "--written_trees", "--model_name_or_path", files / "nli", "--learning_rate", 0.01]
    flags += ["--max_steps", 4, "--save_steps", 2, "--threshold", 0.125, "--key_points_file", files / "mine.txt"]
    run(*flags)
    whole = written_scores(tmp_path, "mine")
    (tmp_path / "model.safetensors").unlink()
    shutil.rmtree(tmp_path / "checkpoint-4")
    run(*flags)
    assert f"Resuming from {tmp_path / 'checkpoint-2'}" in capsys.readouterr().err
    assert written_scores(tmp_path, "mine") == pytest.approx(whole)
    assert ScorerConfig.read(tmp_path).threshold == 0.125
    for folder, warns in (tmp_path, False), (tmp_path / "checkpoint-2", True):
        main(["--scorer", str(folder), "--data_dir", str(files), "--output_dir", str(tmp_path / "evaluated")])
        assert ("scores as a plain NLI model" in capsys.readouterr().err) == warns


@pytest.fixture
def quick(files, monkeypatch):
    """The flags of one step of training."""
    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", lambda *_: few_written_trees())
    return ["--do_train", "--written_trees", "--model_name_or_path", files / "nli", "--max_steps", 1]


def test_a_scorers_own_results_are_replaced_only_by_its_recipes_evaluation(run, refusal, quick, files, tmp_path):
    results = run(*quick)
    message = refusal("--scorer", tmp_path, "--key_points_file", files / "mine.txt")
    assert "other flags (key_points_file was None" in message
    assert "other flags (scorer was []" in refusal("--scorer", tmp_path, files / "nli")
    run("--scorer", tmp_path, files / "nli", "--overwrite_output_dir")
    assert not model_card(tmp_path).data.eval_results
    assert run("--scorer", tmp_path)["train_loss"] == results["train_loss"]
    assert model_card(tmp_path).data.eval_results


def test_no_adapter_is_saved_for_a_model_that_the_run_replaces(run, quick, files, tmp_path):
    shutil.copytree(files / "nli", tmp_path, dirs_exist_ok=True)
    run(*quick, "--model_name_or_path", tmp_path, "--lora_rank", 2, "--overwrite_output_dir")
    assert load_text_scorer(str(tmp_path), "fp32")(TEXTS) == pytest.approx(written_scores(tmp_path, "a"), abs=1e-3)
    assert not (tmp_path / "adapter").exists()


def test_a_readme_beside_an_earlier_evaluation_is_kept_by_training(run, quick, files, tmp_path):
    run("--scorer", files / "nli")
    (tmp_path / "README.md").write_text("mine")
    run(*quick)
    assert (tmp_path / "README.kept-1.md").read_text() == "mine"


def test_a_model_whose_evaluation_is_interrupted_has_its_own_recipe_and_card(run, quick, tmp_path, monkeypatch):
    for name in "README.md", "scores.csv":
        (tmp_path / name).write_text("mine")
    run(*quick)
    assert [file.read_text() for file in tmp_path.glob("*.kept-1.*")] == ["mine", "mine"]
    assert "type: kph_f1" in (tmp_path / "README.md").read_text()
    monkeypatch.setattr("kpa.training.kph.scoring.ScorerEnsemble.run", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(SystemExit, match="130"):
        run(*quick, "--overwrite_output_dir", "--seed", 7)
    card = (tmp_path / "README.md").read_text()
    assert "--seed 7" in card and "kph_f1" not in card and card == str(model_card(tmp_path))


def test_checkpoints_outlive_a_typo_and_are_not_resumed_on_changed_corpora(run, refusal, quick, tmp_path, monkeypatch):
    (corpora := tmp_path / "corpora").mkdir()
    (corpora / "said.txt").write_text(TEXTS[0])
    with monkeypatch.context() as patch:
        patch.setattr("kpa.training.kph.training.weak_pairs", lambda *_: [])
        run(*quick, "--corpora_dir", corpora)
    (tmp_path / "model.safetensors").unlink()
    for typo in ["--corpora_dir", "absent"], ["--lora_rank", 2, "--init_adapter", "absent"]:
        assert "absent" in refusal(*quick, "--overwrite_output_dir", *typo)
    (corpora / "said.txt").write_text(TEXTS[1])
    assert "(the checksum of corpora_dir was" in refusal(*quick, "--corpora_dir", corpora)


def test_themed_trees_add_their_pairs_to_training(run, quick, trained_bi, monkeypatch):
    without = run(*quick)
    themed = read_written_trees("themed")[:1]
    trees = {(): few_written_trees(), ("themed",): themed}
    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", lambda *kind: trees[kind])
    results = run(*quick, "--themed_trees", "--matcher", trained_bi, "--overwrite_output_dir")
    # An opposite belongs under its point's theme, so it adds positives that a tree of claims lacks.
    as_claims, as_themes = (
        sum(tree.supports.sum() for tree in side_trees(themed[0], has_themes=flag)) for flag in (False, True)
    )
    assert results["train_positives"] - without["train_positives"] == as_themes > as_claims
    assert results["train_pairs"] - without["train_pairs"] > as_themes


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--scorer", "bininc"], "ThinkP has no sentences"),
        (["--score_column", "x"], "go together"),
        (["--builder", "best"], "no builder 'best'"),
        (["--data_dir", "nowhere"], "not a folder"),
        (["--do_train"], "needs data"),
        (["--do_train", "--written_trees", "--encoder_dropout", "-1"], "between 0 and 1"),
        (["--do_train", "--corpora_dir", "nowhere", "--similarity_model", "x"], "Add --written_trees"),
        (["--corpora_dir", "comments"], "need --do_train"),
    ],
)
def test_bad_flags_get_one_clear_message(refusal, tmp_path, flags, message):
    assert message in refusal(*flags)
    assert not list(tmp_path.iterdir())


def test_with_no_arguments_the_default_recipe_is_announced_trained_and_scored(files, tmp_path, monkeypatch, capsys):
    recipe = {"model_name_or_path": str(files / "nli"), "data_dir": str(files), "output_dir": str(tmp_path / "out")}
    recipe |= {"do_train": True, "written_trees": True, "max_steps": 1, "precision": "fp32", "builder": "greedy"}
    (tmp_path / "kph-default").mkdir()
    (tmp_path / "kph-default/recipe.json").write_text(json.dumps(recipe))
    monkeypatch.setattr("kpa.training.command_line.shipped_folder", lambda _: tmp_path)
    monkeypatch.setattr("kpa.training.kph.training.read_written_trees", few_written_trees)
    main([])
    assert capsys.readouterr().err.startswith(f"With no arguments, this trains {files / 'nli'} ")
    assert {"train_loss", "f1"} <= json.loads((tmp_path / "out/all_results.json").read_text()).keys()
