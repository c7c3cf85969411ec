"""A run's output folder: guarding a finished model, finding the checkpoint to resume, and the results."""

import json
import logging
import shutil
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from secrets import token_hex
from typing import Any

import torch

from kpa.errors import KpaError
from kpa.hub.run_files import RESULTS, finished_model
from kpa.runtime.processes import gather
from kpa.tables.staging import staged_folder
from kpa.training.command_line import RunArguments

logger = logging.getLogger(__name__)

_STATE = "trainer_state.json"  # the last file that Trainer writes into a checkpoint
_RECORD = "run.json"
# The flags of `Trainer` that shape a model. On resuming, it would take most from the checkpoint and ignore ours.
_TRAINING_FLAGS = (
    *("seed", "data_seed", "learning_rate", "lr_scheduler_type", "lr_scheduler_kwargs", "warmup_steps"),
    *("num_train_epochs", "max_steps", "per_device_train_batch_size", "gradient_accumulation_steps", "world_size"),
    *("optim", "optim_args", "weight_decay", "adam_beta1", "adam_beta2", "adam_epsilon", "max_grad_norm"),
    *("train_sampling_strategy", "dataloader_drop_last", "metric_for_best_model"),
)


def evaluates_own_folder(args: RunArguments, evaluated: str | None) -> bool:
    return not args.do_train and evaluated is not None and Path(evaluated).resolve() == Path(args.output_dir).resolve()


def guard_output(args: RunArguments, evaluated: str | None = None) -> None:
    """Refuse a folder with a finished model, unless the run only evaluates that model, `evaluated`."""
    folder = Path(args.output_dir)
    if folder.exists() and not folder.is_dir():
        raise KpaError(f"--output_dir {folder} is a file. Name a folder.")
    if finished_model(folder) and not (args.overwrite_output_dir or evaluates_own_folder(args, evaluated)):
        raise KpaError(f"{folder} holds a finished model. Choose another --output_dir, or add --overwrite_output_dir.")


def staged_output(args: RunArguments, obsolete: Iterable[str | Path]) -> AbstractContextManager[Path]:
    """A model's folder is passed around, so it gets no record. An earlier run shows by its results instead."""
    overwrite = args.overwrite_output_dir or Path(args.output_dir, RESULTS).exists()
    return staged_folder(args.output_dir, obsolete=obsolete, record=False, overwrite=overwrite)


def save_on_every_disk(args: RunArguments) -> None:
    """Where the machines of a launch don't share the output folder, each keeps a copy to resume and load from."""
    if args.save_on_each_node or sum(gather(args.local_process_index == 0)) == 1:
        return
    folder = Path(args.output_dir)
    probe = folder / f".probe-{gather(token_hex(4))[0]}"
    if args.process_index == 0:
        probe.mkdir(parents=True)
    gather(None)
    args.save_on_each_node = not all(gather(probe.exists()))
    if args.process_index == 0:
        probe.rmdir()


def let_any_process_save(model: torch.nn.Module) -> None:
    """transformers writes weights from rank 0 alone, even with `save_on_each_node`. Let its caller decide."""
    for module in model.modules():
        if hasattr(module, "should_save_on_this_rank"):
            module.should_save_on_this_rank = bool


def training_settings(args: RunArguments) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _TRAINING_FLAGS}


def changes_since(record: Path, settings: Mapping[str, Any]) -> str:
    """The settings that differ from those in `record`, in words. One that it doesn't hold counts as unchanged."""
    try:
        then = read_json(record)
    except (FileNotFoundError, ValueError):
        return ""
    now = json.loads(json.dumps(settings))
    return ", ".join(
        f"{name} was {then[name]}, now {now[name]}" for name in now if then.get(name, now[name]) != now[name]
    )


def checkpoint_to_resume(args: RunArguments, identity: Mapping[str, Any]) -> str | None:
    """The last whole checkpoint of an unfinished run. `identity` holds the script's settings that must not change."""
    folder, settings = Path(args.output_dir), {**identity, **training_settings(args)}
    if args.resume_from_checkpoint not in (None, True, "True", "true"):
        checkpoints, stale = [_named_checkpoint(Path(args.resume_from_checkpoint), settings)], set()
    else:
        checkpoints = _own_checkpoints(args, settings)
        stale = set(folder.glob("checkpoint-*")) - set(checkpoints)
    if args.should_save:
        for checkpoint in stale:
            shutil.rmtree(checkpoint)
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / _RECORD, settings)
    if not checkpoints:
        return None
    logger.info("Resuming from %s", checkpoints[-1])
    return str(checkpoints[-1])


def _named_checkpoint(checkpoint: Path, settings: Mapping[str, Any]) -> Path:
    if not _is_whole(checkpoint):
        raise KpaError(f"--resume_from_checkpoint {checkpoint} is not a whole checkpoint.")
    if changes := changes_since(checkpoint.parent / _RECORD, settings):
        raise KpaError(
            f"{checkpoint} is from a run with other settings ({changes}). "
            "Give the earlier ones, or leave out --resume_from_checkpoint."
        )
    return checkpoint


def _own_checkpoints(args: RunArguments, settings: Mapping[str, Any]) -> list[Path]:
    folder = Path(args.output_dir)
    checkpoints = _unfinished_checkpoints(folder)
    if checkpoints and (changes := changes_since(folder / _RECORD, settings)):
        if not args.overwrite_output_dir:
            raise KpaError(
                f"{folder} holds checkpoints of a run with other settings ({changes}). Give the earlier ones "
                "to resume it, choose another --output_dir, or add --overwrite_output_dir to start again."
            )
        checkpoints = []
    everywhere = set.intersection(*gather({checkpoint.name for checkpoint in checkpoints}))
    return [checkpoint for checkpoint in checkpoints if checkpoint.name in everywhere]


def _unfinished_checkpoints(folder: Path) -> list[Path]:
    weights = finished_model(folder)
    finished_at = weights.stat().st_mtime_ns if weights else 0
    whole = [path for path in folder.glob("checkpoint-[0-9]*") if _is_whole(path)]
    later = [path for path in whole if (path / _STATE).stat().st_mtime_ns > finished_at]
    return sorted(later, key=lambda path: int(path.name.partition("-")[2]))


def _is_whole(checkpoint: Path) -> bool:
    try:
        read_json(checkpoint / _STATE)
    except (OSError, ValueError):
        return False
    return True


def read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def write_json(file: Path, content: Any) -> None:
    file.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
