"""Replacing a folder's output files all together or not at all, and never at the cost of the user's."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kpa.errors import KpaError
from kpa.runtime.paths import user_path
from kpa.tables.locking import locked_folder
from kpa.tables.moves import NEW, REPLACED, move_all, scratch_folder
from kpa.tables.replacing import Replacement

logger = logging.getLogger(__name__)

WAIT_SECONDS = 10.0  # long enough for another process to finish a save

_one_thread = threading.Lock()


@contextmanager
def staged_folder(
    out: str | Path, *, obsolete: Iterable[str | Path] = (), record: bool = True, overwrite: bool = False
) -> Iterator[Path]:
    """Yield a scratch folder, whose files replace those in `out` once the block has ended well.

    A file in their way that kpa didn't write, or that has changed since, is kept under another name, with a warning.

    Args:
        obsolete: Files, relative to `out`, that an earlier save may have written and that must not outlive it.
        record: Whether to leave a record of the files, by which the next save knows them.
        overwrite: Keep nothing. For a caller that knows in another way that the files are its own.
    """
    out = Path(out)
    try:
        with ExitStack() as undo:
            _make_folder(out, undo)
            with locked_folder(out, wait=WAIT_SECONDS), scratch_folder(out) as scratch:
                yield scratch / NEW
                replacement = Replacement(scratch / REPLACED, record, overwrite)
                _replace(replacement, scratch, [Path(name) for name in obsolete], undo)
            undo.pop_all()
    except OSError as error:
        error.add_note(f"Nothing in {out} was replaced. Make room or give access there, or name another folder.")
        raise
    for file, kept in replacement.kept:
        logger.warning("%s may hold work of yours, so it is kept as %s.", file, kept.name)


def check_writable(out: Path) -> None:
    """Fail now, rather than after a long run, if nothing could be written into `out`."""
    existing = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    _check_is_folder(existing)
    if not os.access(existing, os.W_OK):
        raise KpaError(f"Cannot write into {existing}: permission denied. Name another folder.")
    if existing == out:
        with locked_folder(out, wait=WAIT_SECONDS):
            pass


def check_input_stays(file: str | Path, out: Path, outputs: Iterable[str]) -> None:
    """Refuse a run that would move its own input. `outputs` are glob patterns for what it may write into `out`."""
    paths = (path for pattern in outputs for path in out.glob(pattern))
    if (own := user_path(file)).exists() and any(path.exists() and path.samefile(own) for path in paths):
        raise KpaError(f"{file} is the input, and has the name of an output file. Rename it, or name another --out.")


def _replace(replacement: Replacement, scratch: Path, obsolete: list[Path], undo: ExitStack) -> None:
    new, out = scratch / NEW, scratch.parent
    folders = {path.parent.relative_to(new) for path in new.rglob("*") if path.is_file()}
    folders |= {path.parent for path in obsolete if (out / path).exists()}
    with _one_thread, ExitStack() as locks:
        for folder in sorted(folders):
            _make_folder(out / folder, undo)
            # A part of a split summary may be saved or reviewed by itself.
            locks.enter_context(locked_folder(out / folder, wait=WAIT_SECONDS))
            (new / folder).mkdir(parents=True, exist_ok=True)
            replacement.add_folder(new / folder, out / folder, [p.name for p in obsolete if p.parent == folder])
        move_all(replacement.moves, scratch)


def _check_is_folder(path: Path) -> None:
    if not path.is_dir():
        what = "a file" if path.exists() else "a link that leads nowhere"
        raise KpaError(f"Cannot write into {path}: it is {what}. Name a folder.")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if os.path.lexists(folder):
        _check_is_folder(folder)
        return
    _make_folder(folder.parent, undo)
    folder.mkdir(exist_ok=True)
    undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
