"""A run's output folder: guarding a finished model, finding the checkpoint to resume, and the results."""

import json
import logging
import shutil
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.hub.run_files import RESULTS, finished_model
from kpa.tables.staging import staged_folder
from kpa.training.command_line import RunArguments

logger = logging.getLogger(__name__)

_STATE = "trainer_state.json"  # the last file that Trainer writes into a checkpoint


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


def checkpoint_to_resume(args: RunArguments, identity: Mapping[str, Any]) -> str | None:
    """The last whole checkpoint of an unfinished run. `identity` holds the settings that must not have changed."""
    if args.resume_from_checkpoint not in (None, True, "True", "true"):
        if not _is_whole(Path(args.resume_from_checkpoint)):
            raise KpaError(f"--resume_from_checkpoint {args.resume_from_checkpoint} is not a whole checkpoint.")
        return str(args.resume_from_checkpoint)
    folder = Path(args.output_dir)
    record = folder / "run.json"
    with args.main_process_first(local=False):
        checkpoints = _unfinished_checkpoints(folder)
        if checkpoints and record.exists() and json.loads(record.read_text()) != identity:
            if not args.overwrite_output_dir:
                raise KpaError(
                    f"{folder} holds checkpoints of a run with other settings (see {record.name}). "
                    "Choose another --output_dir, or add --overwrite_output_dir to start again."
                )
            checkpoints = []
        if args.should_save:
            for stale in set(folder.glob("checkpoint-*")) - set(checkpoints):
                shutil.rmtree(stale)
            folder.mkdir(parents=True, exist_ok=True)
            write_json(record, identity)
    if not checkpoints:
        return None
    logger.info("Resuming from %s", checkpoints[-1])
    return str(checkpoints[-1])


def _unfinished_checkpoints(folder: Path) -> list[Path]:
    weights = finished_model(folder)
    finished_at = weights.stat().st_mtime_ns if weights else 0
    whole = [path for path in folder.glob("checkpoint-[0-9]*") if _is_whole(path)]
    later = [path for path in whole if (path / _STATE).stat().st_mtime_ns > finished_at]
    return sorted(later, key=lambda path: int(path.name.partition("-")[2]))


def _is_whole(checkpoint: Path) -> bool:
    try:
        json.loads((checkpoint / _STATE).read_text())
    except (OSError, ValueError):
        return False
    return True


def write_json(file: Path, content: Any) -> None:
    file.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
