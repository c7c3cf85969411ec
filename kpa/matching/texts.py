"""Checking the texts that a caller gives, so that nothing else is scored in their place."""

import logging
from collections.abc import Iterable, Mapping, Set
from typing import Any

from kpa.errors import KpaError

logger = logging.getLogger(__name__)


def checked_texts(texts: Iterable[str], name: str) -> list[str]:
    """`name` is the argument's, for messages."""
    if isinstance(texts, Mapping) and any(isinstance(value, str) for value in texts.values()):
        logger.warning("Only the keys of %s are read. If the texts are its values, give .values().", name)
    texts = _listed(texts, name, "strings")
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise KpaError(f"{name}[{index}] is {text!r}, not a string. Remove it or convert it.")
    return texts


def checked_pairs(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [_pair(pair, index) for index, pair in enumerate(_listed(pairs, "pairs", "(sentence, key point)"))]


def _pair(pair: Any, index: int) -> tuple[str, str]:
    texts = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | Mapping | Set) else ()
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        raise KpaError(f"pairs[{index}] is {pair!r}. Give each pair as a tuple of two strings: (sentence, key point).")
    return texts[0], texts[1]


def _listed(items: Any, name: str, of: str) -> list[Any]:
    """Iterating would give a string's letters, or a table's column names."""
    if isinstance(items, str):
        fault = "one string. Put it in a list"
    elif hasattr(type(items), "columns"):
        fault = 'a table. Give a column as table["name"], or zip two for pairs'
    else:
        try:
            iterator = iter(items)
        except TypeError:
            fault = repr(items)
        else:
            return list(iterator)
    raise KpaError(f"{name} must be a list of {of}, not {fault}.")
