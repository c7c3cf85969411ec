"""Uploading a run's folder: after `--push_to_hub`, and for `kpa push`."""

import logging
import shlex
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from kpa.errors import KpaError
from kpa.hub.cards import CARD, RECIPE, card_naming
from kpa.hub.repository import Repository
from kpa.hub.run_files import HIERARCHIES, PREDICTIONS, RESULTS, finished_model

logger = logging.getLogger(__name__)

# Only what is named here goes up. That leaves out checkpoints, which hold pickles and the token;
# the tables of mistakes, which quote the data; and whatever else the user keeps in the folder.
_RESULT_FILES = (
    *(RESULTS, "train_results.json", "results.md", "results.csv", "precision_recall*.png"),
    *(PREDICTIONS.format("*"), "scores.csv", HIERARCHIES),
)
_MODEL_FILES = (
    *(CARD, RECIPE, "config.json", "scorer_config.json", "adapter_config.json"),
    *("model*.safetensors", "model.safetensors.index.json", "adapter_model.safetensors"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "sp*.model", "sentencepiece*.model", "tokenizer.model"),
    *("modules.json", "sentence_bert_config.json", "config_sentence_transformers.json"),
)
_MODEL_FOLDERS = ("adapter", "sbert", "[0-9]_*")  # the last are the modules of a SentenceTransformer
_SAFE_SUFFIXES = (".json", ".safetensors", ".txt", ".model")


def check_pushable(folder: Path, *, results_only: bool) -> None:
    if results_only and not any(_is_result(file.name) for file in folder.glob("*")):
        raise KpaError(f"{folder} holds no results. Evaluate the model there, or leave out --results-only.")
    if not (finished_model(folder) or (folder / RESULTS).exists()):
        raise KpaError(f"{folder} holds neither a model nor {RESULTS}. Name the --output_dir of a finished run.")


def push_folder(folder: Path, repository: Repository, *, results_only: bool = False) -> None:
    """One commit, so the Hub never holds half a model. A model replaces all files of the one before it."""
    has_model = not results_only and finished_model(folder) is not None
    wanted = _is_model_or_result if has_model else _is_result
    paths = (file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*")) if file.is_file())
    files: dict[str, Path | bytes] = {path: folder / path for path in paths if wanted(path)}
    if CARD in files:
        files[CARD] = card_naming(folder, repository.id).encode()
    try:
        if has_model:
            address = repository.upload(files, "Upload the model", replaces=wanted)
        else:
            address = repository.upload(files, "Upload results")
    except KpaError as error:
        retry = ["kpa", "push", str(folder), repository.id]
        retry += ["--revision", repository.branch] if repository.branch else []
        retry += ["--results-only"] if results_only else []
        raise KpaError(f"{error} {folder} is whole. To try again, run:\n{shlex.join(retry)}") from error
    logger.info("Pushed %s", address)


def _is_result(path: str) -> bool:
    return "/" not in path and _matches(path, _RESULT_FILES)


def _is_model_or_result(path: str) -> bool:
    top, _, rest = path.partition("/")
    if rest:
        return _matches(top, _MODEL_FOLDERS) and PurePosixPath(rest).suffix in _SAFE_SUFFIXES
    return _matches(top, _MODEL_FILES + _RESULT_FILES)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
