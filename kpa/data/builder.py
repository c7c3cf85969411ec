"""What the builders of the public training sets in `data_scripts/` share."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

import datasets

from kpa.data.sources import Source
from kpa.errors import KpaError


class PinnedBuilder(datasets.GeneratorBasedBuilder):
    """A subclass declares its files and columns, and reads the rows of one split."""

    source: Source
    licence: str
    splits: ClassVar[Mapping[str, str]]  # each with the name that the files give it
    columns: ClassVar[Mapping[str, Any]]

    @abstractmethod
    def rows(self, folder: Path, split: str) -> Iterator[dict[str, Any]]: ...

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=datasets.Features(self.columns), license=self.licence)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        folder = self.source.folder(self.config.data_dir)
        for file in self.source.files(folder):
            if not file.is_file():
                raise KpaError(f"{file} is missing. Put it there, or leave out data_dir to use the published files.")
        return [
            datasets.SplitGenerator(name, gen_kwargs={"folder": folder, "split": split})
            for name, split in self.splits.items()
        ]

    def _generate_examples(self, folder: Path, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        try:
            yield from enumerate(self.rows(folder, split))
        except Exception as error:  # each format's parser has errors of its own
            raise KpaError(
                f"Cannot read the {split} split in {folder}: {error!r}. Give it the layout of the published files."
            ) from error
