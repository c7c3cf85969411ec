"""What matchers are called: by users, and in their configs."""

from pathlib import Path

from kpa.runtime.loading import model_folder, read_config

VERIFIER, MULTILINGUAL, MULTILINGUAL_VERIFIER = "verifier", "multilingual", "multilingual-verifier"
JUDGES = {"default": VERIFIER, "accurate": "accurate-verifier", MULTILINGUAL: MULTILINGUAL_VERIFIER}  # by matcher
BI_ENCODERS = tuple(JUDGES)  # those that are shipped
SHIPPED = {name: f"kpm-{name}" for name in (*JUDGES, *JUDGES.values(), "best")}  # each one's folder in model_cards/
KINDS = BI_ENCODER, CROSS_ENCODER, JOINED = "kpa-bi-encoder", "kpa-cross-encoder", "kpa-joined-matcher"


def matcher_folder(name: str | Path, revision: str | None = None) -> Path:
    return model_folder(name, revision, SHIPPED)


def holds_matcher(folder: Path) -> bool:
    return (folder / "config.json").exists() and read_config(folder).get("model_type") in KINDS


def judge_of(matcher: str, *, multilingual: bool) -> str:
    """The judge that `auto` stands for."""
    return MULTILINGUAL_VERIFIER if multilingual else JUDGES.get(matcher, VERIFIER)
