"""`kpa publish`: the released models, the data sets and the metrics, each as a repository of its own."""

import html
import logging
import shutil
from collections.abc import Callable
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
from kpa.hub.repository import Repository, require_token
from kpa.hub.run_files import RESULTS, finished_model
from kpa.matching.bundle import load_bundle
from kpa.runtime.folders import shipped_folder

logger = logging.getLogger(__name__)

Writer = Callable[[Path, Path, str], None]  # (our folder, the folder to upload, the repository's id)

_PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>{}</title>\n<pre style="white-space: pre-wrap">{}</pre>\n'


def publish(namespace: str, *, private: bool | None = None) -> None:
    """A repository that fails doesn't stop the others. All failures are reported at the end."""
    require_token()
    models = [folder for folder in sorted(shipped_folder("model_cards").glob("kp[mh]-*")) if finished_model(folder)]
    releases = [
        *(("model", _write_model, folder) for folder in models),
        *(("dataset", _write_dataset, shipped_folder("data_scripts") / name) for name in BENCHMARKS),
        *(("space", _write_space, script.parent) for script in metric_scripts()),
    ]
    failures = []
    for kind, write, source in releases:
        try:
            logger.info("Published %s", _release(f"{namespace}/{source.name}", kind, write, source, private))
        except KpaError as error:
            failures.append(f"- {source.name}: {error}\n")
    if failures:
        raise KpaError(
            f"{len(failures)} of {len(releases)} repositories were not published.\n{''.join(failures)}"
            "Then run the command again: unchanged files are not sent twice."
        )


def _release(repo_id: str, kind: str, write: Writer, source: Path, private: bool | None) -> str:
    """The repository is created only once its files are ready."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(source, folder, repo_id)
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
        return Repository.open(repo_id, kind, private=private).upload(files, f"Release of kpa {version('kpa')}")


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
    """A static Space, which runs nothing: `evaluate.load` only fetches the module."""
    shutil.copy(source / f"{source.name}.py", folder)
    card = SpaceCard.load(source / CARD)
    card.data["title"], card.data["tags"] = source.name, ["evaluate", "metric"]
    card.data["sdk"], card.data["app_file"] = "static", "index.html"
    card.text += f'\n## From the Hub\n\nWith kpa installed, `evaluate.load("{repo_id}")` loads this copy.\n'
    card.save(folder / CARD)
    (folder / "index.html").write_text(_PAGE.format(source.name, html.escape(card.text)), encoding="utf-8")
