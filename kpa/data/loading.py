"""`load_dataset` for the builders in `data_scripts/`, which `datasets` no longer runs itself."""

import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import datasets

from kpa.data.sources import contents_hash
from kpa.errors import KpaError
from kpa.runtime.folders import shipped_folder

BENCHMARKS = ("argkp", "thinkp")
DATASETS = (*BENCHMARKS, "roast", "mams", "cebab", "perspectrum", "banking77")


def load_dataset(name: str, data_dir: str | Path | None = None) -> datasets.DatasetDict:
    """Load a data set by name, or from `data_dir` your own data in its layout.

    The benchmarks are `argkp` and `thinkp`; `roast`, `mams`, `cebab`, `perspectrum` and `banking77` are for training.
    Without `data_dir` the files come from `KPA_DATA_DIR`, or are downloaded and checked.
    """
    script = data_script(name)
    folder = script.SOURCE.folder(data_dir)
    # A builder's cache is keyed on the folder's path. Its name adds what is in the folder, and the script.
    files = [file for file in folder.iterdir() if file.suffix in (".csv", ".jsonl")]
    key = contents_hash([*files, *script.SOURCE.files(folder), Path(str(script.__file__))])
    builder = script.BUILDER(data_dir=str(folder.resolve()), config_name=key)
    try:
        builder.download_and_prepare()
    except datasets.exceptions.DatasetGenerationError as error:
        if isinstance(error.__cause__, KpaError):
            raise error.__cause__ from None
        raise
    return builder.as_dataset()


@cache
def data_script(name: str) -> ModuleType:
    """The module `data_scripts/NAME/NAME.py`, which defines `SOURCE` and `BUILDER`."""
    if name not in DATASETS:
        raise KpaError(f"There is no data set {name!r}. Choose from {', '.join(DATASETS)}.")
    spec = spec_from_file_location(f"kpa_{name}", shipped_folder("data_scripts") / name / f"{name}.py")
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
