"""A scorer's folder, and what a trained one stores there beside its NLI model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from kpa.errors import KpaError
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.matching.names import holds_matcher
from kpa.runtime.loading import model_folder, read_config

FILE_NAME = "scorer_config.json"


@dataclass(frozen=True)
class ScorerConfig:
    """`relations` has the weights of `hierarchy/relations.py`, for each kind of knowledge that they were fitted to.

    Without any, the score is `sigmoid(entailment_weight * log-odds of entailment + similarity_weight * cosine + bias)`,
    and the defaults are plain NLI. The cosine is that of `similarity_model`. With one, the NLI model reads each
    key point only against the `neighbours` most similar ones, and other pairs score 0.
    """

    format_version: int = 1
    threshold: float = EVEN_ODDS
    sentence_threshold: float = EVEN_ODDS  # for scores that weigh the sentences
    max_length: int = 128
    similarity_model: str | None = None
    similarity_revision: str | None = None
    neighbours: int = 16
    entailment_weight: float = 1.0
    similarity_weight: float = 0.0
    bias: float = 0.0
    relations: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "ScorerConfig":
        """The config in `folder`, or the defaults if it holds a plain NLI model."""
        stored = read_config(folder, FILE_NAME) if (folder / FILE_NAME).exists() else {}
        return cls(**{own.name: stored[own.name] for own in fields(cls) if own.name in stored})

    def write(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")


def scorer_folder(name: str | Path, revision: str | None, shipped: Mapping[str, str] | None = None) -> Path:
    """The folder of a scorer or an NLI model, and never of a matcher."""
    folder = model_folder(name, revision, shipped)
    if holds_matcher(folder):
        names = f" The shipped ones are: {', '.join(shipped)}." if shipped else ""
        raise KpaError(
            f"{name} is a matcher, which can't be a scorer of hierarchies. "
            f"Name an NLI model, or a scorer that run_kph.py trained.{names}"
        )
    return folder
