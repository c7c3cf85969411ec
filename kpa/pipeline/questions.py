"""The frames of an earlier run that summarised several questions, each of which counts its own column."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from kpa.errors import KpaError
from kpa.frame import storage
from kpa.frame.result import Result
from kpa.frame.supplied import KeyPointSource, changed_sheets, part_folders
from kpa.runtime.paths import user_path
from kpa.summary.folder import INDEX
from kpa.tables.table import Table, fold, listed

logger = logging.getLogger(__name__)

_APART = "Summarise each apart with --text-column. If one was renamed, give its earlier folder as --key-points."

Frames = dict[str, KeyPointSource | None]  # by column; None where there were no key points to count again


def frames_by_question(source: KeyPointSource | None) -> Frames:
    """By its column, each summary of a dict or of a folder's folders. It is empty if any has only some rows."""
    sources: list[Result | Path] = []
    if isinstance(source, Mapping) and all(isinstance(one, Result) for one in source.values()):
        sources += source.values()
    elif isinstance(source, str | Path):
        sources += part_folders(user_path(source))
    saved = [storage.read(one) if isinstance(one, Path) else one for one in sources]
    frames: Frames = {
        str(summary.settings.text_column): one if _has_key_points(summary, one) else None
        for summary, one in zip(saved, sources, strict=True)
        if not summary.input_rows
    }
    is_by_question = len(frames) > 1 or (isinstance(source, Mapping) and frames.keys() == source.keys())
    return frames if is_by_question and len(frames) == len(sources) else {}


def own_folders(source: str | None, out: Path) -> dict[str, str]:
    """For a run with frames: by its column, the name of each question's folder in `out`.

    There are none unless `out` has an index or is the `source` itself, since they may be unrelated.
    """
    if source is not None and ((out / INDEX).is_file() or user_path(source).resolve() == out.resolve()):
        with suppress(KpaError):
            return {column: one.name for column, one in frames_by_question(out).items() if isinstance(one, Path)}
    return {}


def for_columns(frames: Frames, names: Sequence[str], table: Table) -> Frames:
    """The frames of the columns with those `names`, or else all, in the order of the file. A blank column has none."""
    by_name = {fold(column): frame for column, frame in frames.items()}
    columns = set(map(table.find, names)) or {column for column in table.columns if fold(column) in by_name}
    if new := sorted(column for column in columns if fold(column) not in by_name):
        raise KpaError(f"The key points are for the columns {listed(frames)}, and not for {listed(new)}. {_APART}")
    columns = {column for column in columns if any(map(str.strip, table.columns[column]))}
    if not columns:
        raise KpaError(f"The key points are for the columns {listed(frames)}, and the comments have none of them.")
    return {column: by_name[fold(column)] for column in table.columns if column in columns}


def warn_of_uncounted(wanted: Collection[str], counted: Collection[str], table: Table | None) -> None:
    """Of the `wanted` columns, and of the `table`'s other columns of answers."""
    if gone := [column for column in wanted if fold(column) not in map(fold, counted)]:
        logger.warning(
            "The file lacks answers to %s, which this run leaves out. Keep the earlier folder.", listed(gone)
        )
    if table and (new := [one for one in table.open_columns() if fold(one) not in map(fold, [*wanted, *counted])]):
        logger.warning("There are no key points for %s, which this run leaves out. %s", listed(new), _APART)


def _has_key_points(summary: Result, source: Result | Path) -> bool:
    """An analyst may have added some to an empty sheet."""
    return bool(summary.key_points or (isinstance(source, Path) and changed_sheets(source)))
