"""Finding a model's files, with one clear message when they can't be had."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kpa.errors import KpaError
from kpa.runtime.folders import shipped_folder

logger = logging.getLogger(__name__)

FORMAT_VERSION = 4  # the newest that this release reads. 2 added `head_activation`, 3 `key_point_first`, 4 `relations`

# Weights are read from safetensors only: the other formats can run code when loaded.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]
_UNWANTED = ["checkpoint-*/*", "last-checkpoint/*", "onnx/*", "openvino/*", "predictions_*.json"]
# For every `from_pretrained`. On a GPU, transformers would otherwise download kernels from the Hub and run them.
LOAD_OPTIONS: Mapping[str, Any] = {"use_safetensors": True, "dtype": "float32", "use_kernels": False}

MODULES = "modules.json"  # lists the steps of a sentence-transformers model
ADAPTER = "adapter_config.json"
TRAINER_STATE = "trainer_state.json"  # the last file that Trainer writes into a checkpoint
SCHEDULER = "scheduler.pt"  # in a checkpoint that can be resumed exactly
FUSION_FOLDER = "sbert"  # inside a cross-encoder's folder
# The ends of the names of the files that scores depend on.
_SCORED_BY = (
    *(".safetensors", "config.json", MODULES, "config_sentence_transformers.json", "tokenizer.json"),
    *("vocab.txt", "vocab.json", "merges.txt", ".model", "added_tokens.json", "special_tokens_map.json"),
)


def model_folder(name: str | Path, revision: str | None = None, shipped: Mapping[str, str] | None = None) -> Path:
    """A `shipped` name's folder in model_cards/, the folder `name`, or that Hub id's download, cached for offline."""
    if shipped and name in shipped:
        warn_of_idle_revision(str(name), revision)
        return shipped_folder("model_cards") / shipped[str(name)]
    if Path(name).is_dir():
        warn_of_idle_revision(str(name), revision)
        return Path(name)
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    # A bare name is likely a slip, but some Hub ids have no namespace.
    names = f" The shipped models are: {', '.join(shipped)}." if shipped and "/" not in str(name) else ""
    try:
        return Path(snapshot_download(str(name), revision=revision, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))
    except HFValidationError:
        raise KpaError(f"The model {str(name)!r} is neither a folder nor a Hub id (namespace/name).{names}") from None
    except Exception as error:  # the client lets its transport's own errors through
        at = f" at revision {revision!r}" if revision else ""
        if names:
            raise KpaError(
                f"There is no model {str(name)!r}.{names} Name one of those, a folder or a Hub id. "
                f"As a Hub id{at}, it could not be downloaded ({_first_line(error)})."
            ) from error
        raise KpaError(
            f"Could not download the model {str(name)!r}{at} ({_first_line(error)}). Check the name and the "
            "connection, run `hf auth login` if it is private, or give a folder that holds the model."
        ) from error


def pinned_revision(name: str, revision: str | None) -> str | None:
    """The commit that a Hub id's revision now stands for. A folder has none."""
    if Path(name).is_dir():
        warn_of_idle_revision(name, revision)
        return None
    return revision if _is_commit(revision) else model_folder(name, revision).name


@cache  # a run looks its model up several times
def warn_of_idle_revision(model: str, revision: str | None) -> None:
    if revision:
        logger.warning("The revision %r has no effect, since %s is not loaded from the Hub.", revision, model)


def is_checkpoint(folder: Path) -> bool:
    """A finished run may keep `Trainer`'s state too, but has neither a checkpoint's name nor its scheduler."""
    is_midway = folder.resolve().name.startswith("checkpoint-") or (folder / SCHEDULER).exists()
    return is_midway and (folder / TRAINER_STATE).exists()


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Keep back its reports and warnings, which are about calls that the user didn't make."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def reading_model(name: str | Path) -> Iterator[None]:
    """Report a model whose files are missing or damaged."""
    from safetensors import SafetensorError

    try:
        with quiet_transformers():
            yield
    except KpaError:
        raise
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise KpaError(
            f"Could not load the model {str(name)!r} ({_first_line(error)}). "
            "It needs its config, its tokenizer and safetensors weights, all whole."
        ) from error


def model_config(folder: Path) -> dict[str, Any]:
    """Empty for a sentence-transformers model that has none at its top, as with static embeddings."""
    if is_checkpoint(folder) and (folder / ADAPTER).exists() and not (folder / "config.json").exists():
        raise KpaError(
            f"{folder} is a checkpoint of a run with --lora_rank, which can be resumed but not loaded. "
            "Name that run's --output_dir once it has finished."
        )
    return {} if (folder / MODULES).exists() and not (folder / "config.json").exists() else read_config(folder)


def read_config(folder: Path, file_name: str = "config.json") -> dict[str, Any]:
    """A model's config, refused if a later kpa wrote it."""
    file = folder / file_name
    try:
        config = json.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise KpaError(f"{folder} holds no readable {file_name} ({error}). Name a model's folder.") from error
    if not (isinstance(config, dict) and isinstance(config.get("format_version", 0), int)):
        raise KpaError(f"{file} is not a model's config. Restore it, or name another model's folder.")
    check_format_version(config.get("format_version", FORMAT_VERSION), folder)
    return config


def adapter_base(folder: Path) -> tuple[str, str | None]:
    """The name and revision of the model that the adapter in `folder` belongs to."""
    adapter = read_config(folder, ADAPTER)
    return adapter["base_model_name_or_path"], adapter.get("revision")


def check_format_version(version: int, model: str | Path) -> None:
    if version > FORMAT_VERSION:
        raise KpaError(f"{model} has format version {version}, and this kpa reads up to {FORMAT_VERSION}. Upgrade kpa.")


def fingerprint(folder: Path) -> str:
    """Changes whenever the scores of the model in `folder` may, and is the same wherever a copy of it lies."""
    digest = hashlib.sha256()
    for file in _scored_by(folder):
        digest.update(_digest(file))
    if (folder / ADAPTER).exists():
        digest.update(base_fingerprint(*adapter_base(folder)).encode())
    return digest.hexdigest()[:24]


def base_fingerprint(name: str, revision: str | None) -> str:
    """What a model that a config names adds to that config. A commit says it all, so the Hub isn't asked."""
    return "" if _is_commit(revision) and not Path(name).is_dir() else fingerprint(model_folder(name, revision))


def _is_commit(revision: str | None) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", revision or ""))


def _scored_by(folder: Path) -> list[Path]:
    parts = {FUSION_FOLDER, *module_folders(folder)}
    files = [*folder.glob("*"), *(file for part in parts for file in (folder / part).rglob("*"))]
    wanted = (file for file in files if file.name.endswith(_SCORED_BY) and not file.name.startswith("."))
    return sorted(wanted, key=Path.as_posix)


def module_folders(folder: Path) -> list[str]:
    try:
        return [module["path"] for module in json.loads((folder / MODULES).read_bytes()) if module["path"]]
    except (OSError, ValueError, KeyError, TypeError):  # none, or damaged, which loading reports
        return []


def _digest(file: Path) -> bytes:
    if file.suffix in (".json", ".txt"):  # git may have given it Windows' line ends
        return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest()
    # The Hub's cache names a large file by its SHA-256, which saves reading it.
    if file.is_symlink() and (blob := re.search(r"/blobs/([0-9a-f]{64})$", file.readlink().as_posix())):
        return bytes.fromhex(blob[1])
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(". ")
