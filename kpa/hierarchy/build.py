"""`build_hierarchy`: from key points to their forest."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kpa.errors import KpaError
from kpa.hierarchy.builders import Builder, find_builder
from kpa.hierarchy.forest import Forest, Hierarchy
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scores import EVEN_ODDS, checked_scores
from kpa.matching.texts import checked_texts
from kpa.runtime.loading import warn_of_idle_revision

Scorer = Callable[[Sequence[str]], ArrayLike]


def build_hierarchy(
    key_points: Iterable[str],
    *,
    scores: ArrayLike | None = None,
    threshold: float | None = None,
    builder: str = "tncf",
    scorer: str | Scorer = "default",
    revision: str | None = None,
) -> Hierarchy:
    """Arrange key points in a forest, the specific under the general and equivalent ones together.

    The forest is the same for any order of the key points, and identical texts share a cluster.

    Args:
        key_points: The texts.
        scores: At `[i, j]`, how far `i` supports the more general `j`, in [0, 1]. Without
            them, `scorer` scores the texts.
        threshold: The score above which relating a pair pays. By default the scorer's own, or
            0.5 with `scores` or a scorer that has none.
        builder: `tncf`, `reduced_forest`, `greedy` or `greedy_gs`.
        scorer: `default` for English, `multilingual`, the folder or Hub id of a scorer that
            `run_kph.py` trained or of any NLI model, a scorer that is already loaded, or a function
            from the texts to their `scores`.
        revision: The branch, tag or commit of a scorer on the Hub.
    """
    texts = tuple(checked_texts(key_points, "key_points"))
    build = find_builder(builder)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise KpaError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")
    if scores is not None or callable(scorer):
        warn_of_idle_revision("the scorer", revision)
    usual = EVEN_ODDS
    if scores is None and len(set(texts)) < 2:
        scores = np.ones((len(texts), len(texts)))
    elif scores is None:
        score = _loaded(scorer, revision, texts)
        scores, usual = score(texts), getattr(score, "threshold", EVEN_ODDS)
    matrix = checked_scores(_in_order(scores, texts), len(texts))
    return Hierarchy(texts, *arrange(texts, matrix, build, usual if threshold is None else threshold))


def arrange(texts: Sequence[str], scores: np.ndarray, build: Builder, threshold: float) -> Forest:
    """Run a builder on the distinct texts in sorted order, so that no tie is settled by the input's order."""
    if not texts:
        return Forest((), ())
    place = {text: index for index, text in enumerate(sorted(set(texts)))}
    places = np.array([place[text] for text in texts])
    distinct = np.zeros((len(place), len(place)))
    np.maximum.at(distinct, np.ix_(places, places), scores)
    labels, parents = build(distinct, threshold).to_labels()
    return Forest.from_labels(labels[places], parents)


def _in_order(scores: Any, texts: Sequence[str]) -> ArrayLike:
    """A DataFrame that is labelled with the key points is read by its labels, which `pivot` sorts."""
    is_labelled = hasattr(scores, "loc") and [sorted(map(str, axis)) for axis in scores.axes] == [sorted({*texts})] * 2
    return scores.rename(index=str, columns=str).loc[list(texts), list(texts)] if is_labelled else scores


def _loaded(scorer: str | Scorer, revision: str | None, texts: Sequence[str]) -> Scorer:
    if callable(scorer):
        return scorer
    if not isinstance(scorer, str | PathLike):
        raise KpaError(f"The scorer is {scorer!r}. Give 'default', a folder, a Hub id or a function of the key points.")
    if scorer in (*INCLUSION_SCORERS, "combined") and not Path(scorer).is_dir():
        raise KpaError(
            f"The scorer {scorer!r} needs the sentences behind the key points. Use kpa.summarize(comments, "
            f"key_points=..., scorer={scorer!r}), or leave out the scorer."
        )
    # Imported here so that building from given scores needs no model runtime.
    from kpa.hierarchy.scorers.text import load_text_scorer, warn_of_other_languages

    if scorer == "default":
        warn_of_other_languages(texts)
    return load_text_scorer(str(scorer), revision=revision)
