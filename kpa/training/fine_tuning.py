"""Running a `Trainer`: from which checkpoint, and what it reports."""

import logging
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.hub.run_files import finished_model
from kpa.runtime.loading import SCHEDULER, TRAINER_STATE, fingerprint
from kpa.runtime.paths import is_same_place
from kpa.runtime.processes import gather
from kpa.training.command_line import RunArguments
from kpa.training.output_folder import changes_since, keep_if_input, read_json, write_json

logger = logging.getLogger(__name__)

RECORD = "run.json"
# The flags of `Trainer` that shape a model. On resuming, it would take most from the checkpoint and ignore ours.
_TRAINING_FLAGS = (
    *("seed", "data_seed", "learning_rate", "lr_scheduler_type", "lr_scheduler_kwargs", "warmup_steps"),
    *("num_train_epochs", "max_steps", "per_device_train_batch_size", "gradient_accumulation_steps", "world_size"),
    *("optim", "optim_args", "weight_decay", "adam_beta1", "adam_beta2", "adam_epsilon", "max_grad_norm"),
    *("train_sampling_strategy", "dataloader_drop_last", "metric_for_best_model"),
)


@dataclass(frozen=True)
class Start:
    """The checkpoint that a run resumes from, and the `stale` ones of other runs, which it replaces."""

    checkpoint: Path | None
    stale: set[Path]
    settings: Mapping[str, Any]

    def train(self, trainer: Any) -> dict[str, float]:
        """Only here does the folder change, so a run that fails on its input costs no checkpoint."""
        if trainer.args.should_save:
            for checkpoint in self.stale:
                shutil.rmtree(checkpoint)
            record = Path(trainer.args.output_dir, RECORD)
            keep_if_input(trainer.args, record)
            write_json(record, self.settings)
        if self.checkpoint:
            logger.info("Resuming from %s", self.checkpoint)
        if self.checkpoint and not (self.checkpoint / SCHEDULER).exists():
            logger.warning(
                "%s has only weights, as with --save_only_model, so the optimiser and the learning rate start again. "
                "The model will differ from that of an unbroken run. For that one, delete the checkpoints.",
                self.checkpoint,
            )
        return dict(trainer.train(resume_from_checkpoint=self.checkpoint and str(self.checkpoint)).metrics)


def fine_tune(trainer: Any, start: Start) -> tuple[Any, dict[str, float]]:
    """The trained model and the metrics of a `Trainer` that counts its `truncated` inputs."""
    if trainer.truncated:
        logger.warning("%d training inputs are truncated: raise --max_length to keep them whole.", trainer.truncated)
    metrics = start.train(trainer) | {"train_truncated": trainer.truncated, "world_size": trainer.args.world_size}
    metrics.pop("total_flos", None)
    return trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False), metrics


def training_settings(args: RunArguments) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _TRAINING_FLAGS}


def find_start(args: RunArguments, identity: Mapping[str, Any], kinds: Sequence[type]) -> Start:
    """The last whole checkpoint of an unfinished run.

    `identity` holds the script's settings that must not change, the flags of its `kinds` of arguments among them.
    """
    settings, found = {**identity, **fingerprints(identity), **training_settings(args)}, _trainers_checkpoints(args)
    _check_none_is_input(found, identity)

    def changes_in(folder: Path) -> str:
        return changes_since(folder / RECORD, settings, kinds)

    if args.resume_from_checkpoint not in (None, True, "True", "true"):
        return Start(_named_checkpoint(Path(args.resume_from_checkpoint), changes_in), set(), settings)
    own = _own_checkpoints(args, found, changes_in)
    return Start(own[-1] if own else None, set(found) - set(own), settings)


def fingerprints(identity: Mapping[str, Any]) -> dict[str, str]:
    """A folder keeps its name when the model in it, such as a teacher, is trained again."""
    found = {}
    for name, value in identity.items():
        if value and isinstance(value, str) and any(Path(value).glob("*.safetensors")):
            with suppress(KpaError):  # an adapter whose base has moved still serves as a start
                found[f"the fingerprint of {name}"] = fingerprint(Path(value))
    return found


def _trainers_checkpoints(args: RunArguments) -> list[Path]:
    """The folders `checkpoint-STEP`, by step. Any other is the user's."""
    folders = {path for path in Path(args.output_dir).glob("checkpoint-*") if path.is_dir()}
    numbered = {path for path in folders if re.fullmatch("checkpoint-[0-9]+", path.name)}
    if args.save_total_limit and (others := max(gather(sorted(folders - numbered)))):
        raise KpaError(
            f"With --save_total_limit, Trainer would delete {others[0]} as an old checkpoint. "
            "Move it, or give it a name that doesn't start with checkpoint-."
        )
    return sorted(numbered, key=lambda path: int(path.name.partition("-")[2]))


def _check_none_is_input(checkpoints: Sequence[Path], identity: Mapping[str, Any]) -> None:
    for name, value in identity.items():
        if any(is_same_place(value, str(checkpoint)) for checkpoint in checkpoints):
            raise KpaError(
                f"--{name} {value} is a checkpoint in --output_dir, which this run would delete. Choose another "
                "--output_dir, or resume the earlier run by giving its own flags again."
            )


def _named_checkpoint(checkpoint: Path, changes_in: Callable[[Path], str]) -> Path:
    if not _is_whole(checkpoint):
        raise KpaError(f"--resume_from_checkpoint {checkpoint} is not a whole checkpoint.")
    if changes := changes_in(checkpoint.parent):
        raise KpaError(
            f"{checkpoint} is from a run with other settings ({changes}). "
            "Give the earlier ones, or leave out --resume_from_checkpoint."
        )
    return checkpoint


def _own_checkpoints(args: RunArguments, found: list[Path], changes_in: Callable[[Path], str]) -> list[Path]:
    folder = Path(args.output_dir)
    weights = finished_model(folder)
    finished_at = weights.stat().st_mtime_ns if weights else 0
    checkpoints = [
        path for path in found if _is_whole(path) and (path / TRAINER_STATE).stat().st_mtime_ns > finished_at
    ]
    if checkpoints and (changes := changes_in(folder)):
        if not args.overwrite_output_dir:
            raise KpaError(
                f"{folder} holds checkpoints of a run with other settings ({changes}). Give the earlier ones "
                "to resume it, choose another --output_dir, or add --overwrite_output_dir to start again."
            )
        checkpoints = []
    everywhere = set.intersection(*gather({checkpoint.name for checkpoint in checkpoints}))
    return [checkpoint for checkpoint in checkpoints if checkpoint.name in everywhere]


def _is_whole(checkpoint: Path) -> bool:
    try:
        read_json(checkpoint / TRAINER_STATE)
    except (OSError, ValueError):
        return False
    return True
