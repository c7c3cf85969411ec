"""One run of run_kpm.py: train, calibrate, score and write."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kpa.errors import KpaError, exit_on_error
from kpa.evaluation.classification import calibrate
from kpa.hub.cards import RECIPE
from kpa.hub.run_files import HIERARCHIES, NOT_THE_RECIPES, PREDICTIONS, RESULTS, SPLITS
from kpa.matching.bundle import ModelBundle
from kpa.matching.loading import load_model
from kpa.matching.matcher import Matcher, matcher_of
from kpa.matching.names import BI_ENCODER
from kpa.runtime.hardware import resolve_precision
from kpa.training.command_line import RunArguments, changed_flags, parse_arguments
from kpa.training.kpm.arguments import OWN_ARGUMENTS, DataArguments, LossArguments, ModelArguments
from kpa.training.kpm.building import is_trained_matcher
from kpa.training.kpm.doubts import warn_of_seen_topics, warn_of_shared_arguments, warn_of_split
from kpa.training.kpm.held_out import held_out_figures
from kpa.training.kpm.mixture import held_out
from kpa.training.kpm.report import all_figures, plot_precision_recall, write_mistakes
from kpa.training.kpm.scoring import ScoredSplit, matcher_in_memory, score_split
from kpa.training.kpm.splits import check_size, has_both_labels, load_splits
from kpa.training.kpm.training import train, warn_of_other_data
from kpa.training.output_folder import (
    changes_since,
    evaluates_own_folder,
    guard_output,
    read_record,
    save_on_every_disk,
    staged_output,
    write_json,
)
from kpa.training.pushing import Ready, nothing_to_do, pushing_afterwards
from kpa.training.recipes import recipe_of, staged_model

logger = logging.getLogger(__name__)

ARGUMENTS = (*OWN_ARGUMENTS, RunArguments)


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        model, data, loss, args = parse_arguments(ARGUMENTS, argv, default_recipe="kpm-default")
        with pushing_afterwards(args) as ready:
            run(model, data, loss, args, ready)


def run(
    model: ModelArguments, data: DataArguments, loss: LossArguments, args: RunArguments, ready: Ready = nothing_to_do
) -> dict[str, float]:
    """Returns what it writes to `all_results.json`."""
    if not (args.do_train or args.do_eval or args.do_predict):
        raise KpaError("There is nothing to do. Add --do_train, --do_eval or --do_predict.")
    changes = changes_since(Path(args.output_dir, RECIPE), _evaluation_flags(model, data), OWN_ARGUMENTS)
    leaves_recipe = guard_output(args, model.model_name_or_path, changes)
    splits = load_splits(data, args)
    is_own = evaluates_own_folder(args, model.model_name_or_path)
    earlier = read_record(Path(args.output_dir, RESULTS)) if is_own else {}
    keeps_earlier = is_own and not changes and NOT_THE_RECIPES not in earlier
    if is_own and not changes:
        warn_of_other_data(args, data)
    models = [model.model_name_or_path, *([loss.teacher, loss.miner] if args.do_train else [])]
    warn_of_seen_topics(models, data, uses_dev=args.do_train or args.do_eval)
    if args.do_train:
        warn_of_shared_arguments(splits)
    if args.label_smoothing_factor:
        logger.warning("--label_smoothing_factor has no effect: a matcher has losses of its own.")
        args.label_smoothing_factor = 0.0
    save_on_every_disk(args)
    trained = train(model, data, loss, args, splits, ready) if args.do_train else None
    matcher = _just_trained(trained.bundle, model.precision) if trained else _load_to_evaluate(model, data, loss)
    ready()

    calibrates = (trained or not matcher.thresholds) and has_both_labels(splits.get(data.threshold_split, []))
    if calibrates:
        check_size(data.threshold_split, splits[data.threshold_split])
    wanted = {"train": False, "dev": args.do_eval, "internal_test": args.do_predict, "test": args.do_predict}
    wanted[data.threshold_split] |= bool(calibrates)
    scored = {name: score_split(matcher, splits[name]) for name in wanted if wanted[name] and name in splits}
    if calibrates:
        matcher.thresholds = calibrate(*scored[data.threshold_split].labelled())
    results = trained.metrics if trained else _still_true(earlier, scored, only_training=not keeps_earlier)
    results |= _results(scored, matcher.thresholds) | ({NOT_THE_RECIPES: True} if leaves_recipe else {})
    if args.do_eval and (unseen := held_out(data.training_sets)):
        results |= held_out_figures(matcher, unseen)

    if args.should_save:
        obsolete = [file for split in (scored if keeps_earlier else SPLITS) for file in _files_of(split)]
        with (
            staged_model(args, recipe_of(args, model, data, loss), obsolete)
            if trained
            else staged_output(args, obsolete, [HIERARCHIES])
        ) as folder:
            if trained:
                trained.bundle.model.config.thresholds = matcher.thresholds
                trained.save(folder, model)
            _write_splits(scored, folder)
            write_json(folder / RESULTS, results)
        _log_headlines(results, args.output_dir)
    args.distributed_state.wait_for_everyone()
    return results


def _evaluation_flags(model: ModelArguments, data: DataArguments) -> dict[str, Any]:
    names = ("data_dir", "internal_test", "folds", "fold", "max_eval_samples")
    return {name: getattr(data, name) for name in names} | {"precision": model.precision}


def _just_trained(bundle: ModelBundle, precision: str) -> Matcher:
    if precision == "int8":
        logger.warning("A model that was just trained is scored in fp32. For int8, evaluate its folder in another run.")
        precision = "fp32"
    return matcher_in_memory(bundle, resolve_precision(precision, shared=True))


def _load_to_evaluate(model: ModelArguments, data: DataArguments, loss: LossArguments) -> Matcher:
    if model.architecture == "cross" and not is_trained_matcher(model):
        raise KpaError(
            f"{model.model_name_or_path} is not a trained cross-encoder. Add --do_train, "
            "or use --architecture bi for the untrained cosine baseline."
        )
    running = load_model(model.model_name_or_path, model.model_revision, model.precision, shared=True)
    is_bi = running.config.get("model_type") in (None, BI_ENCODER)
    own = {**running.config, "architecture": "bi" if is_bi else "cross"}
    given = changed_flags(model) | changed_flags(data) | changed_flags(loss)
    read = {*_evaluation_flags(model, data), "model_name_or_path", "model_revision", "training_sets"}
    read |= set() if own.get("thresholds") else {"threshold_split"}
    if idle := [f"--{name}" for name, value in given.items() if name not in read and value != own.get(name)]:
        logger.warning("Without --do_train the model is evaluated as it was saved. No effect: %s.", ", ".join(idle))
    return matcher_of(running)


def _still_true(earlier: Mapping[str, float], scored: Iterable[str], *, only_training: bool) -> dict[str, float]:
    """A model evaluated in its own folder keeps the figures that this run doesn't measure again."""
    kept, rescored = ("train_", "epoch", "world_size") if only_training else "", tuple(map(_prefix, scored))
    return {name: earlier[name] for name in earlier if name.startswith(kept) and not name.startswith(rescored)}


def _results(scored: Mapping[str, ScoredSplit], thresholds: Mapping[str, float]) -> dict[str, float]:
    results = {"threshold": thresholds["normal"]} if thresholds else {}
    for name, split in scored.items():
        warn_of_split(name, split.groups)
        if split.truncated:
            logger.warning("%d inputs of %s are longer than the model reads, and truncated.", split.truncated, name)
        figures = {"truncated": split.truncated, **(all_figures(split, thresholds) if split.has_labels else {})}
        results |= {_prefix(name) + figure: value for figure, value in figures.items()}
    return results


def _prefix(split: str) -> str:
    return {"dev": "eval", "train": "on_train"}.get(split, split) + "_"  # train_loss is Trainer's own


def _files_of(split: str) -> tuple[str, str, str]:
    return PREDICTIONS.format(split), f"precision_recall_{split}.png", f"mistakes_{split}.csv"


def _write_splits(scored: Mapping[str, ScoredSplit], folder: Path) -> None:
    for name, split in scored.items():
        predictions, plot, mistakes = (folder / file for file in _files_of(name))
        write_json(predictions, split.predictions())
        if split.has_labels:
            plot_precision_recall(split, plot)
            write_mistakes(split, mistakes)


def _log_headlines(results: Mapping[str, float], output_dir: str) -> None:
    for prefix in ("eval", "internal_test", "test"):
        if f"{prefix}_map_strict" in results:
            figures = [results[f"{prefix}_{name}"] for name in ("map_strict", "map_relaxed", "pair_ap")]
            logger.info("%s: mAP %.3f strict, %.3f relaxed; pair AP %.3f", prefix, *figures)
    logger.info("Wrote %s", output_dir)
