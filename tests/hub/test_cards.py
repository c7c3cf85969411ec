import json
import re
import shlex
import shutil

import evaluate
import numpy as np
import pytest
from huggingface_hub import DatasetCard, ModelCard

from kpa.hierarchy.forest import Hierarchy
from kpa.hierarchy.jsonl import Topic
from kpa.hub.cards import model_card
from kpa.runtime.folders import shipped_folder
from kpa.training.command_line import parse_arguments
from kpa.training.kph.targets import Benchmark
from kpa.training.kpm.run import ARGUMENTS
from kpa.training.output_folder import finished_model

RELEASED = [folder for folder in sorted(shipped_folder("model_cards").glob("kp[mh]-*")) if finished_model(folder)]


@pytest.mark.parametrize("model", ["trained_bi", "trained_cross"])
def test_a_cards_example_runs(request, run_example, model):
    card = (request.getfixturevalue(model) / "README.md").read_text()
    assert run_example(card)["scores"].shape == (2, 2)


def test_a_card_holds_the_measured_results_with_their_variant(trained_cross):
    card = ModelCard.load(trained_cross / "README.md")
    results = json.loads((trained_cross / "all_results.json").read_text())
    stated = {
        (result.dataset_split, result.metric_config): result.metric_value
        for result in card.data.eval_results
        if result.metric_name.startswith("Strict")
    }
    assert stated["test", "current"] == round(results["test_map_strict"], 4)
    assert stated["validation", "earlier"] == round(results["eval_map_strict_earlier"], 4)
    assert f"**{results['threshold']:.3f}**" in card.text
    assert card.data.base_model is None  # a folder, which the Hub would refuse there


def test_a_card_says_where_a_topic_shifts_the_scores(trained_bi, trained_cross, tmp_path):
    for model, shifts in (trained_bi, True), (trained_cross, False):
        assert "shifts the scores" in model_card(model).text
        folder = shutil.copytree(model, tmp_path / model.name)
        config = json.loads((folder / "config.json").read_text()) | {"use_topic": False}
        (folder / "config.json").write_text(json.dumps(config))
        assert ("shifts the scores" in model_card(folder).text) == shifts


@pytest.mark.parametrize(
    ("domains", "tuned"),
    [("aa", ["leave-one-out"]), ("ab", ["leave-one-domain-out"]), ("aab", ["leave-one-out", "leave-one-domain-out"])],
)
def test_a_scorers_card_has_no_figure_that_only_repeats_its_own_thresholds(domains, tuned, tmp_path):
    for name in "recipe.json", "scorer_config.json":
        shutil.copy(shipped_folder("model_cards") / "kph-default" / name, tmp_path)
    gold = Hierarchy(("cold fries", "poor food"), ((0,), (1,)), (1, None))
    target = Benchmark([Topic(str(at), domain, gold) for at, domain in enumerate(domains)], ["tncf"])
    results, table = target.write(tmp_path, [np.array([[0, 0.9], [0.1, 0]])] * len(domains), 0.5)
    (tmp_path / "all_results.json").write_text(json.dumps(results))
    stated = [result.metric_config for result in model_card(tmp_path).data.eval_results]
    assert stated == [*tuned, "own-threshold", None]
    assert ("other domains" in table) == ("leave-one-domain-out" in tuned)


def test_a_cards_command_and_its_recipe_repeat_the_run(trained_bi):
    command = re.search(r"```bash\n(.*?)```", (trained_bi / "README.md").read_text(), re.DOTALL)[1]
    flags = shlex.split(command.replace("\\\n", ""))[4:]
    for argv in flags, [str(trained_bi / "recipe.json")]:
        model, _, loss, args = parse_arguments(ARGUMENTS, argv)
        assert (model.use_topic, model.lora_rank, loss.contrastive_weight) == (True, 4, 0.3)
        assert (args.max_steps, args.learning_rate, args.do_train) == (30, 0.01, True)


def test_a_recipe_may_have_an_empty_list_or_one_item_for_a_list(trained_bi, command, tmp_path):
    folder = shutil.copytree(trained_bi, tmp_path / "model", ignore=shutil.ignore_patterns("README.md"))
    recipe = json.loads((folder / "recipe.json").read_text()) | {"report_to": [], "training_sets": "roast"}
    (folder / "recipe.json").write_text(json.dumps(recipe))
    command("card", folder)
    card = (folder / "README.md").read_text()
    assert "--training_sets roast" in card and "--report_to" not in card


def test_only_the_published_files_are_called_argkp(trained_bi, data_dir, command, tmp_path):
    assert "CDLA" not in (trained_bi / "README.md").read_text()
    folder = shutil.copytree(trained_bi, tmp_path / "model")
    recipe = json.loads((folder / "recipe.json").read_text()) | {"data_dir": str(data_dir("argkp"))}
    (folder / "recipe.json").write_text(json.dumps(recipe))
    command("card", folder)
    assert "ArgKP-2021 (CDLA-Sharing-1.0)" in (folder / "README.md").read_text()


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_released_card_is_what_kpa_card_would_write(folder):
    card = model_card(folder)
    assert (folder / "README.md").read_text() == str(card)
    assert card.data.base_model and card.data.license and card.data.eval_results


def test_the_example_of_kpa_map_gives_the_figures_on_its_card(run_example, monkeypatch):
    monkeypatch.chdir(shipped_folder("metrics").parent)
    monkeypatch.setattr(evaluate.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    card = (shipped_folder("metrics") / "kpa_map/README.md").read_text()
    assert f"# {run_example(card)['results']}" in card


@pytest.mark.parametrize("name", ["kpa_map", "kph_f1"])
def test_a_metric_loads_by_name_in_a_checkout_without_symbolic_links(name, monkeypatch):
    root = shipped_folder("metrics").parent
    monkeypatch.chdir(root)
    assert not (root / name).is_symlink() and (root / name / f"{name}.py").is_file()
    assert evaluate.load(name).name == name


@pytest.mark.parametrize("name", ["argkp", "thinkp", "written_trees"])
def test_a_data_card_names_its_licence(name):
    assert DatasetCard.load(shipped_folder("data_scripts") / name / "README.md").data.license


def test_a_card_credits_the_data_of_a_teacher_that_has_no_card():
    folder = shipped_folder("model_cards") / "kpm-multilingual-verifier"
    assert "banking77" not in (folder / "recipe.json").read_text()
    assert "`banking77`: BANKING77" in model_card(folder).text


def test_the_shipped_weights_stay_under_40_megabytes():
    files = [file for kind in ("safetensors", "npz") for file in shipped_folder("model_cards").glob(f"*/*.{kind}")]
    assert 0 < sum(file.stat().st_size for file in files) < 40_000_000
