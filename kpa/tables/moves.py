"""Moving several files all together or not at all, even if the process is killed between two of them."""

import json
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from kpa.tables.record import digest

logger = logging.getLogger(__name__)

NEW = "new"
REPLACED = "replaced"
_JOURNAL = "moves.json"
_PREFIX = ".kpa-"


class Move(NamedTuple):
    source: Path
    target: Path


@contextmanager
def scratch_folder(out: Path) -> Iterator[Path]:
    """A folder that holds `NEW` and `REPLACED`. Inside `out`, moving a file needs no room and can't stop halfway."""
    # Not one of `tempfile`'s: on Windows, a file that is moved out would keep its private permissions.
    scratch = out / f"{_PREFIX}{token_hex(4)}"
    scratch.mkdir()
    try:
        (scratch / NEW).mkdir()
        (scratch / REPLACED).mkdir()
        yield scratch
    finally:
        _clear(scratch)


def move_all(moves: Sequence[Move], scratch: Path) -> None:
    """Make the moves. Until the last is made a journal lies in `scratch`, by which they can be undone."""
    out = scratch.parent
    journal = [[str(source.relative_to(out)), str(target.relative_to(out)), digest(source)] for source, target in moves]
    with (scratch / _JOURNAL).open("w", encoding="ascii") as file:
        json.dump(journal, file)
        file.flush()
        os.fsync(file.fileno())
    try:
        for source, target in moves:
            source.replace(target)
        (scratch / _JOURNAL).unlink()
    finally:
        _undo(scratch)


def clear_leftovers(out: Path) -> None:
    """Undo and remove what killed runs left in `out`. The caller must hold its lock."""
    for scratch in out.glob(_PREFIX + "?" * 8):
        if scratch.is_symlink() or not scratch.is_dir():
            continue
        with suppress(OSError):
            (scratch / "old").rmdir()  # release 0.1.0's; while it holds files, they may be the user's
        if {path.name for path in scratch.iterdir()} <= {NEW, REPLACED, _JOURNAL}:
            if (scratch / _JOURNAL).exists():
                logger.warning("A save into %s was cut off. The files from before it are put back.", out)
            _clear(scratch)


def _clear(scratch: Path) -> None:
    _undo(scratch)
    shutil.rmtree(scratch)


def _undo(scratch: Path) -> None:
    out = scratch.parent
    for source, target, content in reversed(_read_journal(scratch)):
        # A file that was edited after a killed run had put it in place stays there.
        if not os.path.lexists(out / source) and os.path.lexists(out / target) and digest(out / target) == content:
            (out / target).replace(out / source)
    (scratch / _JOURNAL).unlink(missing_ok=True)


def _read_journal(scratch: Path) -> list[tuple[Path, Path, str]]:
    """A journal that is missing or cut off means that no move needs undoing."""
    try:
        entries = json.loads((scratch / _JOURNAL).read_bytes())
        journal = [(Path(source), Path(target), content) for source, target, content in entries]
    except (FileNotFoundError, TypeError, ValueError):
        return []
    return [entry for entry in journal if not any(path.anchor or ".." in path.parts for path in entry[:2])]
