"""Finding a model's files, with one clear message when they can't be had."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kpa.errors import KpaError

FORMAT_VERSION = 2  # the newest that this release reads. It added a cross-encoder's entailment head

# Weights are read from safetensors only: the other formats can run code when loaded.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]
_UNWANTED = ["checkpoint-*/*", "last-checkpoint/*", "onnx/*", "openvino/*", "predictions_*.json"]


def model_folder(name: str | Path, revision: str | None = None) -> Path:
    """The folder `name`, or the download of that Hub id. Offline, the cached download serves."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    try:
        return Path(snapshot_download(str(name), revision=revision, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))
    except HFValidationError:
        raise KpaError(f"The model {str(name)!r} is neither a folder nor a Hub id (namespace/name).") from None
    except Exception as error:  # the client lets its transport's own errors through
        at = f" at revision {revision!r}" if revision else ""
        raise KpaError(
            f"Could not download the model {str(name)!r}{at} ({_first_line(error)}). Check the name and the "
            "connection, run `hf auth login` if it is private, or give a folder that holds the model."
        ) from error


@contextmanager
def reading_model(name: str | Path) -> Iterator[None]:
    """Report a model whose files are missing or damaged, and keep the libraries' load reports quiet."""
    from safetensors import SafetensorError
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except KpaError:
        raise
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise KpaError(
            f"Could not load the model {str(name)!r} ({_first_line(error)}). "
            "It needs its config, its tokenizer and safetensors weights, all whole."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def read_config(folder: Path, file_name: str = "config.json") -> dict[str, Any]:
    """A model's config, refused if a later kpa wrote it."""
    file = folder / file_name
    try:
        config = json.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise KpaError(f"{folder} holds no readable {file_name} ({error}). Name a model's folder.") from error
    check_format_version(config.get("format_version", FORMAT_VERSION), folder)
    return dict(config)


def check_format_version(version: int, model: str | Path) -> None:
    if version > FORMAT_VERSION:
        raise KpaError(f"{model} has format version {version}, and this kpa reads up to {FORMAT_VERSION}. Upgrade kpa.")


def fingerprint(folder: Path) -> str:
    """Changes whenever the config, tokenizer or weights of the model in `folder` do."""
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*")):
        if file.suffix == ".safetensors" or file.name.endswith(("config.json", "tokenizer.json")):
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(". ")
