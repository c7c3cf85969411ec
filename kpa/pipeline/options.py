"""From the keywords of `summarize` to settings, with every mistake found before a model is loaded."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from kpa.coding.chat_judge import ChatJudge
from kpa.coding.rating_scales import stated_scale
from kpa.errors import KpaError
from kpa.frame.settings import Settings
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.text import SHIPPED
from kpa.runtime.loading import model_folder, warn_of_idle_revision

SCORERS = ("auto", *INCLUSION_SCORERS, "text", "combined", *SHIPPED)
_OTHER_KEYWORDS = ("split_by", "judge_url", "progress")
_FLAGS_ONLY = {"quiet": "Use progress=False.", "out": "Call the summary's save(folder)."}
_LISTS = ("where", "non_answer")  # one value may stand for a list of one
_TEXTS = [setting.name for setting in fields(Settings) if setting.type in (str, str | None)]


def settings_of(options: Mapping[str, Any]) -> Settings:
    known = [setting.name for setting in fields(Settings)]
    for name in options:
        if name not in known:
            hint = _FLAGS_ONLY.get(name) or _did_you_mean(name, [*known, *_OTHER_KEYWORDS])
            hint = hint or f"The keywords are: {', '.join(known)}."
            raise KpaError(f"summarize has no keyword {name!r}. {hint}")
    settings = Settings(**{name: _plain(name, value) for name, value in options.items() if value is not None})
    settings.check()
    if settings.rating_scale is not None:
        stated_scale(settings.rating_scale)
    _check_scorer(settings.scorer, settings.scorer_revision)
    return settings


def chat_judge_of(model: str, url: str | None, *, shared: bool) -> ChatJudge | None:
    """The URL is no setting, so no summary can store a key in it, or lead a later run to a server."""
    if "://" in model:
        raise KpaError("--judge is an address. Give that as --judge-url, and the model's name as --judge.")
    if url is None:
        return None
    if model.strip() in ("", "auto", "none"):
        raise KpaError("--judge-url needs the name of a model on that server. Give it as --judge MODEL.")
    return ChatJudge(model, str(url), shared=shared)


def one_text(keyword: str, value: Any) -> str:
    """A number may stand for its digits, and a path for its name."""
    with suppress(AttributeError, ValueError):
        value = value.item()  # of an array that has just one
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        raise KpaError(f"{keyword} takes one string, and was given a {type(value).__name__}. Give a single value.")
    return str(value)


def _plain(name: str, value: Any) -> Any:
    """Settings are stored as JSON, which has no paths and no NumPy numbers."""
    if name == "compare_by" and type(value).__name__ == "Series" and value.name is not None:
        raise KpaError("compare_by takes column names, not cells. Put them in a table with the comments, and name it.")
    if name in _LISTS or (name == "compare_by" and not isinstance(value, str)):
        return tuple(map(str, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))
    if name == "rating_scale" and isinstance(value, list | tuple):
        return ("|" if any(isinstance(level, str) for level in value) else ",").join(map(str, value))
    if name in _TEXTS:
        return one_text(name, value)
    return value.tolist() if hasattr(value, "tolist") else value


def _check_scorer(name: str, revision: str | None) -> None:
    if name in SCORERS or Path(name).is_dir():
        if name in INCLUSION_SCORERS:  # any other says so as it is loaded
            warn_of_idle_revision(name, revision)
        return
    problem = f"--scorer is {name!r}. Choose from {', '.join(SCORERS)}, or name a text scorer's folder or Hub id."
    if "/" not in name and (hint := _did_you_mean(name, SCORERS)):
        raise KpaError(f"{problem} {hint}")
    try:
        model_folder(name, revision)
    except KpaError as error:
        raise KpaError(f"{problem} {error}") from None


def _did_you_mean(name: str, names: Iterable[str]) -> str:
    close = get_close_matches(name.lower(), list(names), n=1)
    return f"Did you mean {close[0]!r}?" if close else ""
