"""A path as a user gives it."""

import os
from pathlib import Path


def user_path(path: str | Path) -> Path:
    """With `~` as the home folder. Unlike `Path.expanduser`, it takes a name such as `~$book.xlsx` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
