"""What matchers are called: by users, and in their configs."""

from pathlib import Path

from kpa.runtime.folders import shipped_folder
from kpa.runtime.loading import model_folder

VERIFIER = "verifier"
SHIPPED = {"default": "kpm-default", "accurate": "kpm-accurate", VERIFIER: "kpm-verifier"}  # folders in model_cards/
MULTILINGUAL = "multilingual"
ALIASES = {MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
BI_ENCODER, CROSS_ENCODER = "kpa-bi-encoder", "kpa-cross-encoder"


def matcher_folder(name: str | Path, revision: str | None = None) -> Path:
    if name in SHIPPED:
        return shipped_folder("model_cards") / SHIPPED[str(name)]
    return model_folder(ALIASES.get(str(name), name), revision)
