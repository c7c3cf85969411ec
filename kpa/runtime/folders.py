"""The folders that kpa reads its own files from and caches in."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def shipped_folder(name: str) -> Path:
    """`metrics`, `data_scripts` or `model_cards`: inside an installed package, beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: under `KPA_CACHE`, else among Hugging Face's cached assets."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(os.environ.get("KPA_CACHE") or Path(HF_ASSETS_CACHE, "kpa"), name)
