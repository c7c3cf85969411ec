"""One run of run_kph.py: train if asked, score, build and write."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from kpa.errors import KpaError, exit_on_error
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scorers.stored import write_scores
from kpa.hub.cards import RECIPE, write_card
from kpa.hub.run_files import HIERARCHIES, NOT_THE_RECIPES, PREDICTIONS, RESULTS, finished_model
from kpa.training.command_line import RunArguments, parse_arguments
from kpa.training.kph.arguments import HierarchyArguments, ScorerArguments
from kpa.training.kph.scoring import ScorerEnsemble
from kpa.training.kph.targets import EVALUATION_FILES, load_target
from kpa.training.output_folder import (
    changes_since,
    guard_output,
    read_record,
    save_on_every_disk,
    staged_output,
    write_json,
)
from kpa.training.pushing import Ready, pushing_afterwards
from kpa.training.recipes import recipe_of, staged_model

logger = logging.getLogger(__name__)

ARGUMENTS = (HierarchyArguments, ScorerArguments, RunArguments)
SCORES, TRAINING_RESULTS = "scores.csv", "train_results.json"
# What an earlier model left in the folder says nothing about a new one.
OUTPUTS = (SCORES, HIERARCHIES, *EVALUATION_FILES)


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        task, model, args = parse_arguments(ARGUMENTS, argv, default_recipe="kph-default")
        with pushing_afterwards(args) as ready:
            run(task, model, args, ready)


def run(task: HierarchyArguments, model: ScorerArguments, args: RunArguments, ready: Ready) -> None:
    """Everything is read and checked before training, and the model is saved before it is evaluated."""
    _check(model, args)
    out, evaluated = Path(args.output_dir), task.scorer[0] if task.scorer else None
    flags = asdict(task) | {"scorer": task.scorer[1:]}  # a recipe names only the scorers beside its own
    leaves_recipe = guard_output(args, evaluated, changes_since(out / RECIPE, flags, [HierarchyArguments]))
    named = filter(None, (task.scores_file, task.key_points_file, task.sentences_file))
    args.inputs += [*map(Path, named), *model.corpus_files()]
    target = load_target(task)
    scoring = ScorerEnsemble(task, target.key_points, model if args.do_train else None)
    save_on_every_disk(args)
    if args.do_train:
        scores, threshold = scoring.run(_train(model, task, args, ready))
    else:
        ready()
        scores, threshold = scoring.run()
    if args.should_save:
        if args.do_train:
            (out / RESULTS).unlink()  # else the user's files would pass for those of an earlier evaluation
        with staged_output(args, EVALUATION_FILES, [PREDICTIONS.format("*")]) as folder:
            results, text = target.write(folder, scores, threshold)
            write_scores(folder / SCORES, target.key_points, scores)
            settings = {"builder": task.builder[0], "threshold": threshold}
            settings |= {NOT_THE_RECIPES: True} if leaves_recipe else {}
            of_training = read_record(out / TRAINING_RESULTS) if finished_model(out) else {}
            write_json(folder / RESULTS, of_training | results | settings)
        if args.do_train:
            write_card(out)
        print(text, end="")
        logger.info("Wrote %s", out)
    args.distributed_state.wait_for_everyone()


def _check(model: ScorerArguments, args: RunArguments) -> None:
    if args.do_train:
        model.check()
        if args.eval_strategy != "no":
            raise KpaError("ThinkP is a test set, so it is read only after training. Leave out --eval_strategy.")
    elif model != ScorerArguments():
        raise KpaError("The training flags need --do_train. To evaluate a model, name it with --scorer.")


def _train(model: ScorerArguments, task: HierarchyArguments, args: RunArguments, ready: Ready) -> NliScorer:
    # Imported here since it takes seconds, which a run that only evaluates is spared.
    from kpa.training.kph.training import train

    trained = train(model, task, args, ready)
    if args.should_save:
        with staged_model(args, recipe_of(args, model, task), OUTPUTS) as folder:
            trained.save(folder)
            for name in TRAINING_RESULTS, RESULTS:
                write_json(folder / name, trained.metrics)
    return trained.scorer
