"""Replacing a folder's output files all together, or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kpa.errors import KpaError


@contextmanager
def staged_folder(out: str | Path, *, obsolete: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a scratch folder, whose files replace those in `out` once the block has ended well.

    Other files in `out` stay, except those named in `obsolete` (relative to it) that weren't written again.
    """
    out = Path(out)
    with ExitStack() as undo:
        _make_folder(out, undo)
        # Inside `out` it is on the same file system, so moving a file needs no room and can't stop halfway.
        with TemporaryDirectory(prefix=".kpa-", dir=out) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            written = {path.relative_to(new) for path in new.rglob("*") if path.is_file()}
            _swap(sorted(written | set(map(Path, obsolete))), new, old, out)
        undo.pop_all()


def check_writable(out: Path) -> None:
    """Fail now, rather than after a long run, if nothing could be written into `out`."""
    existing = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not existing.is_dir():
        raise KpaError(f"Cannot write into {existing}: it is a file. Name a folder.")
    if not os.access(existing, os.W_OK):
        raise KpaError(f"Cannot write into {existing}: permission denied. Name another folder.")


def _swap(names: list[Path], new: Path, old: Path, out: Path) -> None:
    with ExitStack() as undo:
        for number, name in enumerate(names):
            source, target = new / name, out / name
            if target.is_file():
                _move(target, old / str(number), undo)
            if source.is_file():
                if target.is_dir():
                    raise KpaError(f"Cannot write {target}: it is a folder. Move it, or write elsewhere.")
                _make_folder(target.parent, undo)
                _move(source, target, undo)
        undo.pop_all()


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    # The way back is noted first, since an interrupt can fall between the two steps.
    undo.callback(_move_back, source, target)
    source.replace(target)


def _move_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.replace(source)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if folder.is_dir():
        return
    if folder.exists():
        raise KpaError(f"Cannot write into {folder}: it is a file. Name a folder.")
    _make_folder(folder.parent, undo)
    folder.mkdir(exist_ok=True)
    undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
