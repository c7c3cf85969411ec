"""The record of what kpa wrote into a folder, by which its own files are told from the user's."""

import hashlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path

RECORD = ".written-by-kpa.json"


def changed_files(folder: str | Path, among: Collection[str] = ()) -> set[str]:
    """The names of the files in `folder` that aren't as kpa wrote them: those edited since, and those it never wrote.

    Where the record is missing, that is all of them. Naming those to look `among` spares reading the others.
    """
    record = read_record(Path(folder))
    paths = (path for path in Path(folder).iterdir() if not among or path.name in among)
    files = (path for path in paths if path.is_file() and path.name != RECORD)
    return {file.name for file in files if file.name not in record or record[file.name] != digest(file)}


def read_record(folder: Path) -> dict[str, str]:
    """The digest of each file by its name. A damaged record vouches for nothing."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["sha256"])
    except (OSError, LookupError, TypeError, ValueError):
        return {}


def write_record(folder: Path, digests: Mapping[str, str]) -> None:
    (folder / RECORD).write_text(json.dumps({"sha256": digests}, indent=1, sort_keys=True) + "\n", encoding="ascii")


def digest(path: Path) -> str:
    """What identifies a file's content. kpa writes nothing but plain files, so anything else has no digest."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
