"""Uploading a run's folder: after `--push_to_hub`, and for `kpa push`."""

import logging
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from kpa.errors import KpaError
from kpa.hierarchy.scorers.config import FILE_NAME as SCORER_CONFIG
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hub.cards import CARD, RECIPE, card_naming, is_hub_id
from kpa.hub.repository import Repository
from kpa.hub.run_files import HIERARCHIES, PREDICTIONS, RESULTS, SPLITS, WEIGHTS, finished_model
from kpa.matching.names import BI_ENCODERS, holds_matcher
from kpa.runtime.loading import ADAPTER, FUSION_FOLDER, MODULES, adapter_base, is_checkpoint, module_folders

logger = logging.getLogger(__name__)

# Only what is named here goes up. That leaves out checkpoints, which hold pickles and the token;
# the tables of mistakes, which quote the data; and whatever else the user keeps in the folder.
_RESULT_FILES = (
    *(RESULTS, "train_results.json", "results.md", "results.csv", "precision_recall.png", "scores.csv", HIERARCHIES),
    *(name.format(split) for split in SPLITS for name in (PREDICTIONS, "precision_recall_{}.png")),
)
_MODEL_FILES = (
    *(CARD, RECIPE, "config.json", SCORER_CONFIG, ADAPTER),
    *(*WEIGHTS, "model-?????-of-?????.safetensors"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "tokenizer.model"),
    *("spiece.model", "spm.model", "spm_char.model", "sentencepiece.model", "sentencepiece.bpe.model"),
    *(MODULES, "sentence_bert_config.json", "config_sentence_transformers.json"),
)
_MODEL_FOLDERS = {"adapter": ADAPTER, FUSION_FOLDER: MODULES}  # each with the file that shows it to be a model's
_SAFE_SUFFIXES = (".json", ".safetensors", ".txt", ".model")


def check_pushable(folder: Path, *, results_only: bool) -> None:
    if results_only and not any(_is_result(file.name) for file in folder.glob("*")):
        raise KpaError(f"{folder} holds no results. Evaluate the model there, or leave out --results-only.")
    if not results_only and is_checkpoint(folder):
        raise KpaError(
            f"{folder} is a checkpoint, which lacks a finished model's thresholds, card and results. "
            "Name its run's --output_dir once that has finished."
        )
    if not (finished_model(folder) or (folder / RESULTS).exists()):
        raise KpaError(f"{folder} holds neither a model nor {RESULTS}. Name the --output_dir of a finished run.")


@cache  # a run asks before it scores, and its push asks again
def warn_of_published_results(repository: Repository) -> None:
    """Before results go up without a model."""
    paths = set(repository.paths())
    if RESULTS in paths and not paths.isdisjoint(WEIGHTS) and not repository.is_copy_of_main():
        logger.warning(
            "%s holds a model, whose published results this push replaces. Its card and any other result files stay, "
            "so they may disagree with the new %s. To keep its results, push to another repository or branch: "
            "--hub_model_id or --hub_revision in a run, ID or --revision in `kpa push`.",
            repository.id,
            RESULTS,
        )


def push_folder(folder: Path, repository: Repository, *, results_only: bool = False) -> None:
    """One commit, so the Hub never holds half a model. A model replaces all files of the one before it."""
    has_model = not results_only and finished_model(folder) is not None
    paths = [file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*")) if file.is_file()]
    wanted = _model_and_results(paths, module_folders(folder)) if has_model else filter(_is_result, paths)
    files: dict[str, Path | bytes] = {path: folder / path for path in wanted}
    if CARD in files:
        files[CARD] = card_naming(folder, repository.id, repository.branch).encode()
    if has_model:
        _warn_of_local_parts(folder)
        _warn_of_bare_adapter(folder)
    try:
        if has_model:
            address = repository.upload(files, "Upload the model", replaces=_published_model(repository))
        else:
            warn_of_published_results(repository)
            address = repository.upload(files, "Upload results")
    except KpaError as error:
        retry = ["kpa", "push", str(folder), repository.id]
        retry += ["--revision", repository.branch] if repository.branch else []
        retry += ["--results-only"] if results_only else []
        raise KpaError(f"{error} {folder} is whole. To try again, run:\n{shlex.join(retry)}") from error
    logger.info("Pushed %s", address)


def _warn_of_local_parts(folder: Path) -> None:
    scorer = ScorerConfig.read(folder)
    parts = {"base model": adapter_base(folder)} if (folder / ADAPTER).exists() else {}
    if scorer.similarity_model and scorer.similarity_model not in BI_ENCODERS:
        parts["similarity model"] = scorer.similarity_model, scorer.similarity_revision
    for part, (name, revision) in parts.items():
        if Path(name).is_dir() or not (revision or is_hub_id(name)):
            logger.warning(
                "The %s of %s is the local folder %s, which is not uploaded, so nobody else can load this model. "
                "Put that folder on the Hub, write its id in its place in %s, and push again.",
                *(part, folder, name, ADAPTER if part == "base model" else SCORER_CONFIG),
            )


def _warn_of_bare_adapter(folder: Path) -> None:
    """transformers goes straight to the base of an adapter on the Hub, so kpa's classes get no say in that load."""
    if (folder / ADAPTER).exists() and holds_matcher(folder):
        logger.warning(
            "%s is a matcher's adapter alone. kpa.Matcher loads it, but transformers' AutoModel would give its base "
            "model without the trained weights. For that, push the run's --output_dir, which has them merged in.",
            folder,
        )


def _published_model(repository: Repository) -> list[str]:
    paths = repository.paths()
    with TemporaryDirectory() as scratch:
        if MODULES in paths:
            repository.download(MODULES, Path(scratch))
        return _model_and_results(paths, module_folders(Path(scratch)))


def _model_and_results(paths: Sequence[str], modules: Sequence[str]) -> list[str]:
    folders = [*modules, *(name for name, sign in _MODEL_FOLDERS.items() if f"{name}/{sign}" in paths)]
    return [path for path in paths if _is_result(path) or _is_model(PurePosixPath(path), folders)]


def _is_result(path: str) -> bool:
    return path in _RESULT_FILES


def _is_model(path: PurePosixPath, folders: Sequence[str]) -> bool:
    if len(path.parts) == 1:
        return any(fnmatchcase(path.name, pattern) for pattern in _MODEL_FILES)
    return path.suffix in _SAFE_SUFFIXES and any(PurePosixPath(name) in path.parents[:-1] for name in folders)
