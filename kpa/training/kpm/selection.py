"""Cosenza's two-phase model selection as one resumable command, with seeds and folds if asked.

    accelerate launch -m kpa.training.kpm.selection --backbones A B --output_dir OUT

Phase 1 compares the backbones in the basic variant, phase 2 the winner's 16 variants; the best is then tested.
Each run has a folder of its own, and one that has finished is not run again.
"""

import copy
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from kpa.errors import KpaError, exit_on_error
from kpa.hub.run_files import RESULTS
from kpa.matching.pooling import POOLINGS
from kpa.runtime.loading import model_folder, read_config
from kpa.runtime.processes import gather
from kpa.training.command_line import RunArguments, flag, parse_arguments
from kpa.training.fine_tuning import fingerprints, training_settings
from kpa.training.kpm.arguments import OWN_ARGUMENTS, DataArguments, LossArguments, ModelArguments
from kpa.training.kpm.run import ARGUMENTS, run
from kpa.training.kpm.splits import load_splits
from kpa.training.kpm.tables import Row, mean_of, write_tables
from kpa.training.kpm.training import settings_of
from kpa.training.output_folder import changes_since, keep_if_input, read_json, save_on_every_disk, write_json

logger = logging.getLogger(__name__)

SPLIT_PREFIXES = {"dev": "eval", "internal test": "internal_test", "test": "test"}


@dataclass
class SelectionArguments:
    backbones: list[str] = flag([], "The encoders of phase 1. By default, --model_name_or_path alone.")
    sbert: str = flag("sentence-transformers/paraphrase-mpnet-base-v2", "For the untrained baseline, and for fusion.")
    seeds: list[int] = flag([], "Repeat each run with these seeds. By default, --seed alone.")
    grid: bool = flag(True, "--no_grid only compares the backbones, as the other flags set them up.")


@dataclass(frozen=True)
class Selection:
    model: ModelArguments
    data: DataArguments
    loss: LossArguments
    args: RunArguments
    options: SelectionArguments

    def select(self) -> None:
        backbones = self.options.backbones or [self.model.model_name_or_path]
        models = [replace(self.model, model_name_or_path=backbone) for backbone in backbones]
        if not self.options.grid:
            self._compare("phase1", {model.model_name_or_path: model for model in models})
            return
        load_splits(self.data, self._steps(do_predict=True))  # so that a missing test split shows before any training
        basic = {model.model_name_or_path: _variant(model, "cls", False, None) for model in models}
        baseline = ModelArguments(self.options.sbert, architecture="bi")
        untrained = Row(f"{self.options.sbert}, untrained", self._measure(baseline, train=False), "eval")
        winner = self._compare("phase1", basic, [untrained])
        best = self._compare("phase2", self._variants(winner))
        results = self._test(best)
        rows = [Row(split, results, prefix) for split, prefix in SPLIT_PREFIXES.items() if f"{prefix}_loss" in results]
        self._write("final", rows)
        logger.info("The best model is %s", self._folder(best, self._seeds()[0], 0))

    def _variants(self, model: ModelArguments) -> dict[str, ModelArguments]:
        config = read_config(model_folder(model.model_name_or_path, model.model_revision))
        layers = next(config[name] for name in ("num_hidden_layers", "n_layers", "n_layer") if name in config)
        poolings = [name for name, pooling in POOLINGS.items() if pooling.depth <= layers]
        if len(poolings) < len(POOLINGS):
            logger.warning("With %d layers, the grid has only the poolings %s.", layers, ", ".join(poolings))
        variants = [_variant(model, *choice) for choice in product(poolings, (False, True), (None, self.options.sbert))]
        return {_variant_name(variant): variant for variant in variants}

    def _compare(self, table: str, models: dict[str, ModelArguments], beside: Sequence[Row] = ()) -> ModelArguments:
        rows = [Row(name, self._measure(model), "eval") for name, model in models.items()]
        self._write(table, [*beside, *rows])
        return models[max(rows, key=lambda row: row.results["eval_map_avg"]).name]

    def _measure(self, model: ModelArguments, *, train: bool = True) -> dict[str, float]:
        runs = product(self._seeds() if train else self._seeds()[:1], range(self.data.folds or 1))
        return mean_of([self._run(model, self._folder(model, *at), *at, do_train=train, do_eval=True) for at in runs])

    def _test(self, model: ModelArguments) -> dict[str, float]:
        results = []
        for seed, fold in product(self._seeds(), range(self.data.folds or 1)):
            folder = self._folder(model, seed, fold)
            trained = replace(model, model_name_or_path=str(folder))
            tested = self._run(trained, folder / "test", seed, fold, do_predict=True)
            results.append(read_json(folder / RESULTS) | tested)
        return mean_of(results)

    def _run(self, model: ModelArguments, folder: Path, seed: int, fold: int, **steps: bool) -> dict[str, float]:
        finished = gather((folder / RESULTS).exists())  # on each process's disk
        if all(finished):
            return read_json(folder / RESULTS)
        logger.info("Running %s", folder)
        args = self._steps(**steps)
        args.output_dir, args.seed = str(folder), seed
        args.overwrite_output_dir |= any(finished)
        return run(model, replace(self.data, fold=fold), self.loss, args)

    def _steps(self, *, do_train: bool = False, do_eval: bool = False, do_predict: bool = False) -> RunArguments:
        args = copy.copy(self.args)
        args.do_train, args.do_eval, args.do_predict = do_train, do_eval, do_predict
        return args

    def _folder(self, model: ModelArguments, seed: int, fold: int) -> Path:
        name = re.sub(r"[^\w.]+", "-", f"{model.model_name_or_path} {model.architecture} {_variant_name(model)}")
        return Path(self.args.output_dir, "runs", name.strip("-."), f"seed{seed}-fold{fold}")

    def _seeds(self) -> list[int]:
        return self.options.seeds or [self.args.seed]

    def _write(self, table: str, rows: Sequence[Row]) -> None:
        if self.args.should_save:
            write_tables(rows, Path(self.args.output_dir), table)


def _variant(model: ModelArguments, pooling: str, use_topic: bool, sbert: str | None) -> ModelArguments:
    return replace(model, architecture="cross", pooling=pooling, use_topic=use_topic, sbert_fusion=sbert)


def _variant_name(model: ModelArguments) -> str:
    return ", ".join(filter(None, [model.pooling, "topic" * model.use_topic, model.sbert_fusion and "SBERT"]))


def _refuse_other_settings(selection: Selection) -> None:
    """Finished runs are reused, so they must have been made with the same settings."""
    args = selection.args
    settings = settings_of(selection.model, selection.data, selection.loss)
    settings |= training_settings(args) | {"sbert": selection.options.sbert}
    settings |= fingerprints(settings | {name: name for name in selection.options.backbones})
    del settings["seed"]  # each seed has runs of its own
    record = Path(args.output_dir, "selection.json")
    has_run = any(record.parent.glob(f"runs/*/*/{RESULTS}"))
    if changes := max(gather(changes_since(record, settings, OWN_ARGUMENTS) if has_run else "")):
        raise KpaError(f"{record} shows a selection with other settings ({changes}). Choose another --output_dir.")
    if args.should_save:
        record.parent.mkdir(parents=True, exist_ok=True)
        keep_if_input(args, record)
        write_json(record, settings)


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        selection = Selection(*parse_arguments((*ARGUMENTS, SelectionArguments), argv))
        if selection.args.pushes:
            raise KpaError("A selection pushes nothing. Push the best model afterwards with `kpa push`.")
        save_on_every_disk(selection.args)
        _refuse_other_settings(selection)
        selection.select()


if __name__ == "__main__":
    main()
