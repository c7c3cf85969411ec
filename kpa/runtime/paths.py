"""A path as a user gives it."""

import os
from pathlib import Path


def user_path(path: str | Path) -> Path:
    """With `~` as the home folder. Unlike `Path.expanduser`, it takes a name such as `~$book.xlsx` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def folder_of(path: Path) -> Path:
    """A user may name a folder, or a file in it."""
    return path if path.is_dir() else path.parent
