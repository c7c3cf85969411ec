"""What a trained scorer stores beside its NLI model."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from kpa.hierarchy.scores import EVEN_ODDS
from kpa.runtime.loading import read_config

FILE_NAME = "scorer_config.json"


@dataclass(frozen=True)
class ScorerConfig:
    """The score is `sigmoid(entailment_weight * log-odds of entailment + similarity_weight * cosine + bias)`.

    The cosine is that of `similarity_model`. With one, the NLI model reads each key point only
    against the `neighbours` most similar ones, and other pairs score 0. The defaults are plain NLI.
    """

    format_version: int = 1
    threshold: float = EVEN_ODDS
    max_length: int = 128
    similarity_model: str | None = None
    similarity_revision: str | None = None
    neighbours: int = 16
    entailment_weight: float = 1.0
    similarity_weight: float = 0.0
    bias: float = 0.0
    keeps_negations_apart: bool = False  # a text with a negation and one without never support each other both ways

    @classmethod
    def read(cls, folder: Path) -> "ScorerConfig":
        """The config in `folder`, or the defaults if it holds a plain NLI model."""
        stored = read_config(folder, FILE_NAME) if (folder / FILE_NAME).exists() else {}
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})

    def write(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")
