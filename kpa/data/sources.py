"""Where a data set's files come from: the user's folder, or their pinned addresses."""

import hashlib
import os
import urllib.parse
import urllib.request
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

from kpa.errors import KpaError
from kpa.runtime.folders import cache_folder, writing_cache
from kpa.runtime.paths import user_path

DOWNLOAD_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    """A data set at one commit. `checksums` maps each path under `url` to its SHA-256.

    A file is kept in the folder `name` under its own name, unless `saved_as` gives its path another.
    """

    name: str
    url: str
    checksums: Mapping[str, str]
    saved_as: Mapping[str, str] = field(default_factory=dict)

    def folder(self, data_dir: str | Path | None = None) -> Path:
        """The folder that holds the files.

        `data_dir` may hold the user's own data, so it is taken as it is. The copy under
        `KPA_DATA_DIR` and a download both stand for the benchmark, so they must match its checksums.
        """
        if data_dir is not None:
            if not user_path(data_dir).is_dir():
                raise KpaError(f"{data_dir} is not a folder. Point --data_dir at the {self.name} files.")
            return user_path(data_dir)
        above = os.environ.get("KPA_DATA_DIR")
        folder = user_path(above) / self.name if above else cache_folder("data") / self.name
        for (path, checksum), file in zip(self.checksums.items(), self.files(folder), strict=True):
            if file.is_file():
                _verify(file.read_bytes(), checksum, str(file))
            elif above:
                raise KpaError(f"{file} is missing. Put it there, or unset KPA_DATA_DIR to download it.")
            else:
                _download(f"{self.url}/{urllib.parse.quote(path)}", checksum, file)
        return folder

    def files(self, folder: Path) -> list[Path]:
        return [folder / self.saved_as.get(path, Path(path).name) for path in self.checksums]


def contents_hash(files: Iterable[Path]) -> str:
    """Changes whenever one of the files does."""
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, set(files))):
        digest.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _verify(content: bytes, checksum: str, origin: str) -> None:
    found = hashlib.sha256(content).hexdigest()
    if found != checksum:
        raise KpaError(
            f"{origin} has the wrong checksum: SHA-256 {found}, expected {checksum}. "
            "Fetch the published file again, or, to use it in place of a benchmark, name its folder with --data_dir."
        )


def _download(url: str, checksum: str, file: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=DOWNLOAD_TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise KpaError(
            f"Could not download {url}: {error}. "
            "Check the connection, or set KPA_DATA_DIR to a folder with a copy. A benchmark also takes --data_dir."
        ) from error
    _verify(content, checksum, url)
    partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
    with writing_cache(file.parent):
        partial.write_bytes(content)
        partial.replace(file)
