"""Key point analysis: from comments to a counted tree of key points."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kpa.data.loading import load_dataset
    from kpa.errors import KpaError
    from kpa.hierarchy.build import build_hierarchy
    from kpa.hierarchy.forest import Hierarchy
    from kpa.matching.matcher import Matcher
    from kpa.pipeline.summarize import summarize
    from kpa.review.review import Review
    from kpa.summary.summary import Summary

__all__ = ["Hierarchy", "KpaError", "Matcher", "Review", "Summary", "build_hierarchy", "load_dataset", "summarize"]

# Each name is imported when first used, which keeps `import kpa` and `kpa --help` instant.
_HOMES = {
    "Hierarchy": "kpa.hierarchy.forest",
    "KpaError": "kpa.errors",
    "Matcher": "kpa.matching.matcher",
    "Review": "kpa.review.review",
    "Summary": "kpa.summary.summary",
    "build_hierarchy": "kpa.hierarchy.build",
    "load_dataset": "kpa.data.loading",
    "summarize": "kpa.pipeline.summarize",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kpa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
