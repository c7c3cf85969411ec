"""The choices behind a summary. Each is a flag of `kpa summarize` and a keyword of `kpa.summarize`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    revision: str | None = None
    precision: str = "auto"
    topic: str | None = None
    key_points: tuple[str, ...] = ()
    extend: bool = False
    max_key_points: int | None = None
    min_count: int | None = None
    granularity: str = "normal"
    strictness: str = "normal"
    threshold: float | None = None
    sides: str = "auto"
    scorer: str = "auto"
    builder: str = "tncf"
    text_column: str | None = None
    side_column: str | None = None
    compare_by: str | None = None
    weight_column: str | None = None
