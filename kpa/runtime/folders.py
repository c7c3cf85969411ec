"""The folders that kpa reads its own files from, caches in and saves weights to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kpa.errors import KpaError
from kpa.runtime.paths import user_path

_PACKAGE = Path(__file__).parent.parent


def shipped_folder(name: str) -> Path:
    """`metrics`, `data_scripts` or `model_cards`: inside an installed package, beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: under `KPA_CACHE`, else among Hugging Face's cached assets."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return user_path(os.environ.get("KPA_CACHE") or Path(HF_ASSETS_CACHE, "kpa")) / name


@contextmanager
def writing_cache(folder: Path) -> Iterator[None]:
    """Make `folder`, and report a cache that is read-only or full."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise KpaError(
            f"Cannot write to the cache {folder} ({error.strerror or error}). "
            "Set KPA_CACHE to a folder that you may write to."
        ) from error


def make_weights_readable(folder: Path) -> None:
    """safetensors writes files for their owner alone. Open them to whoever may use the folder that they are in."""
    for file in folder.rglob("*.safetensors"):
        file.chmod(file.parent.stat().st_mode & 0o666)
