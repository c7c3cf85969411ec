"""A path as a user gives it."""

import os
from pathlib import Path

from kpa.errors import KpaError


def user_path(path: str | Path) -> Path:
    """With `~` as the home folder. Unlike `Path.expanduser`, it takes a name such as `~$book.xlsx` as it is."""
    if not isinstance(path, str | os.PathLike):
        raise KpaError(f"A path is needed here, and not a {type(path).__name__}. Save it, and give its file or folder.")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_same_place(first: object, second: object) -> bool:
    """Whether two settings name one file or folder, as `data` and `./data/` do."""
    if not (first and second and isinstance(first, str) and isinstance(second, str)):
        return False
    try:
        return user_path(first).samefile(user_path(second))
    except OSError:
        return False


def folder_of(path: Path) -> Path:
    """A user may name a folder, or a file in it."""
    return path if path.is_dir() else path.parent
