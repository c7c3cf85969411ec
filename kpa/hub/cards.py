"""A model's card, made from the recipe, results and config in its folder."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from kpa.data.loading import data_script
from kpa.data.mixing import CREDITS
from kpa.hierarchy.scorers.config import FILE_NAME as SCORER_CONFIG
from kpa.hub.run_files import NOT_THE_RECIPES, RESULTS
from kpa.matching.curve import ScoreCurve
from kpa.matching.names import MULTILINGUAL, SHIPPED
from kpa.runtime.folders import shipped_folder
from kpa.runtime.loading import read_config

CARD, RECIPE = "README.md", "recipe.json"
RELEASE_LICENCE = "apache-2.0"

_OWN_DATA = ("custom", "The author's own data")
# The prefix of a split's figures in the results, and the split's name.
_SPLITS = {"eval": "validation", "internal_test": "internal_test", "test": "test"}
_MATCHING_MEASURES = {
    "map_strict": ("kpa_map", "current", "Strict mAP"),
    "map_relaxed": ("kpa_map", "current", "Relaxed mAP"),
    "map_strict_earlier": ("kpa_map", "earlier", "Strict mAP, by the shared task's first scorer"),
    "map_relaxed_earlier": ("kpa_map", "earlier", "Relaxed mAP, by the shared task's first scorer"),
    "pair_ap": ("average_precision", None, "Average precision over labelled pairs"),
}
_HIERARCHY_MEASURES = {
    "f1": ("kph_f1", "leave-one-out", "F1, thresholds from the rest of each domain"),
    "cross_domain_f1": ("kph_f1", "leave-one-domain-out", "F1, thresholds from the other domains"),
    "own_threshold_f1": ("kph_f1", "own-threshold", "F1, the scorer's own threshold"),
    "auc": ("auc", None, "Area under the precision-recall curve, no forest"),
}


@dataclass(frozen=True)
class Figure:
    """One result, with its 95% interval if the run gave one."""

    result: EvalResult
    low: float | None = None
    high: float | None = None


def write_card(folder: Path) -> None:
    model_card(folder).save(folder / CARD)


def model_card(folder: Path, exported_to: Path | None = None) -> ModelCard:
    """The card of the model in `folder`, or of its copy for sentence-transformers."""
    recipe, results = read_config(folder, RECIPE), read_config(folder, RESULTS)
    is_scorer = (folder / SCORER_CONFIG).exists()
    config = read_config(folder, SCORER_CONFIG if is_scorer else "config.json")
    is_released = folder.resolve().parent == shipped_folder("model_cards").resolve()
    title = (exported_to or folder).resolve().name
    name = exported_to or (title.partition("-")[2] if is_released else folder)
    own_data = not _is_benchmark("thinkp" if is_scorer else "argkp", recipe.get("data_dir"))
    figures_of = _hierarchy_figures if is_scorer else _matching_figures
    figures = [] if NOT_THE_RECIPES in results else figures_of(recipe, results, own_data)
    has_own_texts = recipe.get("corpora_dir") if is_scorer else own_data
    language = "multilingual" if config.get("similarity_model") == MULTILINGUAL else "en"
    base, teacher_recipe = recipe["model_name_or_path"], _unshipped_teacher(recipe) if is_released else {}
    data = ModelCardData(
        model_name=title,
        base_model=base if is_hub_id(base) else None,
        language=config.get("languages") or (None if has_own_texts else language),
        license=RELEASE_LICENCE if is_released else None,
        library_name="sentence-transformers" if exported_to else "kpa",
        tags=["key-point-analysis", "key-point-hierarchy" if is_scorer else "key-point-matching"],
        eval_results=[figure.result for figure in figures] or None,
    )
    return ModelCard.from_template(
        data,
        template_path=str(shipped_folder("model_cards") / "template.md"),
        title=title,
        name=json.dumps(str(name), ensure_ascii=False),
        is_scorer=is_scorer,
        own_data=own_data,
        config=config,
        curve=ScoreCurve.of(config) if exported_to else None,
        recipe=recipe,
        teacher_recipe=teacher_recipe,
        training_sets={name: CREDITS[name] for name in _training_sets(recipe, teacher_recipe)},
        results=results,
        figures=figures,
        command=_command("kph" if is_scorer else "kpm", recipe),
    )


def card_naming(folder: Path, repo_id: str, revision: str | None = None) -> str:
    """The card in `folder`, with any edits that it has had, whose example loads `repo_id` at `revision`."""
    text = (folder / CARD).read_text(encoding="utf-8")
    arguments = f"MODEL, revision={json.dumps(revision, ensure_ascii=False)})" if revision else "MODEL)"
    text = re.sub(r'(?<=[(=])MODEL(, revision="[^"]*")?\)', lambda _: arguments, text)
    return re.sub(r'^MODEL = ".*"$', f'MODEL = "{repo_id}"', text, flags=re.MULTILINE)


def _unshipped_teacher(recipe: Mapping[str, Any]) -> dict[str, Any]:
    """The recipe of a released model's teacher, if that has no card of its own to credit its training sets."""
    if not (teacher := recipe.get("teacher")) or teacher in SHIPPED:
        return {}
    return read_config(shipped_folder("model_cards") / Path(teacher).name, RECIPE)


def _training_sets(*recipes: Mapping[str, Any]) -> list[str]:
    return [entry.split(":")[0] for recipe in recipes for entry in _as_list(recipe.get("training_sets") or [])]


def _is_benchmark(name: str, data_dir: str | None) -> bool:
    """`--data_dir` may hold the published files, or the user's own in their layout."""
    if data_dir is None:
        return True
    published = {Path(path).name: checksum for path, checksum in data_script(name).SOURCE.checksums.items()}
    files = [file for file in Path(data_dir).glob("*") if file.name in published]
    return bool(files) and all(sha256(file.read_bytes()).hexdigest() == published[file.name] for file in files)


def is_hub_id(name: str) -> bool:
    """The Hub refuses a card whose `base_model` is anything else."""
    return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)) and not Path(name).is_dir()


def _command(script: str, recipe: Mapping[str, Any]) -> str:
    lines = [f"accelerate launch -m kpa.training.{script}"]
    for flag, value in recipe.items():
        if words := [item if isinstance(item, str) else json.dumps(item) for item in _as_list(value)]:
            lines.append(shlex.join([f"--{flag}", *words]))
    return " \\\n    ".join(lines)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _matching_figures(recipe: Mapping[str, Any], results: Mapping[str, Any], own_data: bool) -> list[Figure]:
    dataset = _OWN_DATA if own_data else ("argkp", "ArgKP-2021")
    splits = _SPLITS | ({"eval": f"fold_{recipe.get('fold', 0)}"} if recipe.get("folds") else {})
    return [
        _figure("Key point matching", dataset, split, measure, results, f"{prefix}_{key}")
        for prefix, split in splits.items()
        for key, measure in _MATCHING_MEASURES.items()
        if f"{prefix}_{key}" in results
    ]


def _hierarchy_figures(recipe: Mapping[str, Any], results: Mapping[str, Any], own_data: bool) -> list[Figure]:
    if recipe.get("scorer") or recipe.get("scores_file"):
        return []  # they measure this scorer's mean with others
    dataset = _OWN_DATA if own_data else ("thinkp", "ThinkP")
    # With no other summaries to choose a threshold on, a measure only repeats that of the scorer's own.
    domains = sum(key.startswith("cross_domain_f1_") for key in results)
    repeats = {"cross_domain_f1": domains == 1, "f1": domains == len(results.get("tuned_thresholds", ())) > 0}
    return [
        _figure("Key point hierarchies", dataset, "test", measure, results, key)
        for key, measure in _HIERARCHY_MEASURES.items()
        if key in results and not repeats.get(key)
    ]


def _figure(
    task: str,
    dataset: tuple[str, str],
    split: str,
    measure: tuple[str, str | None, str],
    results: Mapping[str, Any],
    key: str,
) -> Figure:
    result = EvalResult(
        task_type="text-classification",
        task_name=task,
        dataset_type=dataset[0],
        dataset_name=dataset[1],
        dataset_split=split,
        metric_type=measure[0],
        metric_config=measure[1],
        metric_name=measure[2],
        metric_value=round(results[key], 4),
    )
    return Figure(result, results.get(f"{key}_low"), results.get(f"{key}_high"))
