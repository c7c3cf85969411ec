"""`kpa publish`: the released models, the data sets and the metrics, each as a repository of its own."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import DatasetCard, SpaceCard

from kpa.data.loading import BENCHMARKS, load_dataset
from kpa.errors import KpaError
from kpa.hierarchy.scorers.config import FILE_NAME as SCORER_CONFIG
from kpa.hierarchy.scorers.networks import load_classifier
from kpa.hub.cards import CARD, RECIPE, card_naming
from kpa.hub.metrics import metric_scripts
from kpa.hub.repository import Repository
from kpa.hub.run_files import RESULTS, finished_model
from kpa.matching.bundle import load_bundle
from kpa.runtime.folders import shipped_folder

logger = logging.getLogger(__name__)

# A Space can't install kpa from an index, so it holds the modules that the metrics import.
_METRIC_SOURCES = ("__init__.py", "errors.py", "evaluation/*.py", "hierarchy/__init__.py", "hierarchy/forest.py")


def publish(namespace: str, *, private: bool | None = None) -> None:
    """Every permission is checked before the first upload."""
    models = [folder for folder in sorted(shipped_folder("model_cards").iterdir()) if finished_model(folder)]
    releases = [
        *(("model", _write_model, folder) for folder in models),
        *(("dataset", _write_dataset, shipped_folder("data_scripts") / name) for name in BENCHMARKS),
        *(("space", _write_space, script.parent) for script in metric_scripts()),
    ]
    repositories = [
        Repository.open(f"{namespace}/{source.name}", kind, private=private) for kind, _, source in releases
    ]
    for (_, write, source), repository in zip(releases, repositories, strict=True):
        with TemporaryDirectory() as scratch, _resumable():
            folder = Path(scratch)
            write(source, folder, repository.id)
            files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
            logger.info("Published %s", repository.upload(files, f"Release of kpa {version('kpa')}"))


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KpaError as error:
        raise KpaError(f"{error} Then run the command again: unchanged files are not sent twice.") from error


def _write_model(source: Path, folder: Path, repo_id: str) -> None:
    """With its adapter merged in, so that it loads without its base model."""
    if (source / SCORER_CONFIG).exists():
        classifier = load_classifier(source)
        classifier.model.save_pretrained(folder)
        classifier.tokenizer.save_pretrained(folder)
        shutil.copy(source / SCORER_CONFIG, folder)
    else:
        load_bundle(source).save(folder)
    for name in RECIPE, RESULTS:
        shutil.copy(source / name, folder)
    (folder / CARD).write_text(card_naming(source, repo_id), encoding="utf-8")


def _write_dataset(source: Path, folder: Path, repo_id: str) -> None:
    files = []
    for split, rows in load_dataset(source.name).items():
        files.append({"split": str(split), "path": f"{split}.parquet"})
        rows.to_parquet(folder / files[-1]["path"])
    card = DatasetCard.load(source / CARD, ignore_metadata_errors=True)
    card.data["configs"] = [{"config_name": "default", "data_files": files}]
    card.text += f'\n## From the Hub\n\nThis copy needs only `datasets.load_dataset("{repo_id}")`.\n'
    card.save(folder / CARD)


def _write_space(source: Path, folder: Path, repo_id: str) -> None:
    shutil.copy(source / f"{source.name}.py", folder)
    shutil.copy(Path(__file__).with_name("space_app.py"), folder / "app.py")
    package = Path(__file__).parents[1]
    for file in (file for pattern in _METRIC_SOURCES for file in package.glob(pattern)):
        copy = folder / file.relative_to(package.parent)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(file, copy)
    requirements = "".join(f"{name}>={version(name)}\n" for name in ("datasets", "evaluate", "numpy"))
    (folder / "requirements.txt").write_text(requirements, encoding="utf-8")
    card = SpaceCard.load(source / CARD)
    card.data["title"], card.data["tags"] = source.name, ["evaluate", "metric"]
    card.data["sdk"], card.data["app_file"] = "gradio", "app.py"
    card.text += f'\n## From the Hub\n\nWith kpa installed, `evaluate.load("{repo_id}")` loads this copy.\n'
    card.save(folder / CARD)
