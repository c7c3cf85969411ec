"""What becomes of each file in a folder when new ones arrive: kpa's own are replaced, and the user's are kept."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from kpa.errors import KpaError
from kpa.tables.moves import Move
from kpa.tables.record import RECORD, digest, read_record, write_record


@dataclass
class Replacement:
    """The moves that put new files in place, in order, and those of them that set a user's file aside."""

    bin: Path  # where replaced files wait until all moves are made
    record: bool
    overwrite: bool
    moves: list[Move] = field(default_factory=list)
    kept: list[Move] = field(default_factory=list)

    def add_folder(self, new: Path, out: Path, obsolete: Iterable[str]) -> None:
        """Plan for the files that lie directly in `new`. Each folder has a record of its own."""
        written = {path.name: digest(path) for path in new.iterdir() if path.is_file() and path.name != RECORD}
        recorded = read_record(out)
        # Release 0.1.0 kept no record, so only the names of its files show that a folder is its work.
        from_release = not recorded and any((out / name).exists() for name in written)
        dropped = {name for name in obsolete if self.overwrite or from_release or name in recorded}
        for name in sorted(written.keys() | dropped):
            if name in written and (out / name).is_dir():
                raise KpaError(f"Cannot write {out / name}: it is a folder. Move it, or write elsewhere.")
            if os.path.lexists(out / name) and not (out / name).is_dir():
                self._make_way(out / name, harmless={recorded.get(name), written.get(name)})
        self.moves += [Move(new / name, out / name) for name in sorted(written)]
        if self.record and (written or dropped):
            write_record(new, {name: recorded[name] for name in recorded.keys() - dropped} | written)
            if (out / RECORD).is_file():
                self._discard(out / RECORD)
            self.moves.append(Move(new / RECORD, out / RECORD))

    def _make_way(self, file: Path, harmless: set[str | None]) -> None:
        if self.overwrite or digest(file) in harmless:
            self._discard(file)
        else:
            self.kept.append(Move(file, free_name(file)))
            self.moves.append(self.kept[-1])

    def _discard(self, file: Path) -> None:
        self.moves.append(Move(file, self.bin / str(len(self.moves))))


def free_name(file: Path) -> Path:
    """`report.kept-1.html` for `report.html`: it sorts beside it, and opens in the same program."""
    names = (file.with_stem(f"{file.stem}.kept-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
