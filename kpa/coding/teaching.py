"""Putting a few dozen well-chosen sentences to a judge for each head, so that judging costs by key points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from kpa.coding.fitting import DECIMALS, Fitter
from kpa.coding.heads import Answer, Head
from kpa.coding.judges import Case, Judge, is_language_model
from kpa.runtime.processes import is_main_process

# The first round is spread down the matcher's ranking. Later ones ask where the head is least sure.
ROUNDS = (20, 10, 10)
THOROUGH_ROUNDS = (20, 20, 20, 20)
# A broad wording ("Very disappointed") leaves many sentences within a logit of even odds, and a few answers more or
# less would move its count by a third. It has further rounds while that holds for this share of them, and this many.
FURTHER_ROUNDS, DOUBTFUL_SHARE, LEAST_DOUBTFUL = (20, 20), 0.08, 60
# The spread reaches this share of the sentences, or this many if that is more.
DEEPEST_SHARE, LEAST_DEPTH = 0.12, 60
HEADS_AT_A_TIME = 30  # enough cases to fill a network's batches, and few enough for a progress bar to move


def taught(
    heads: Sequence[Head],
    sides: Sequence[str | None],
    fitter: Fitter,
    judge: Judge,
    *,
    thorough: bool = False,
    progress: bool = False,
) -> list[Head]:
    """The heads with the judge's answers added, fitted. Each is asked about sentences of its own side.

    With `thorough`, or where much stays in doubt, it is asked twice as much, unless it is a language model.
    """
    done: list[Head] = []
    step = 1 if is_language_model(judge) else HEADS_AT_A_TIME
    rounds = THOROUGH_ROUNDS if thorough and not is_language_model(judge) else ROUNDS
    further = () if thorough or is_language_model(judge) else FURTHER_ROUNDS
    with tqdm(total=len(heads), desc="Judging", unit=" wordings", disable=not (progress and is_main_process())) as bar:
        for start in range(0, len(heads), step):
            part = slice(start, start + step)
            done += _taught_together(heads[part], sides[part], fitter, judge, rounds, further)
            bar.update(len(heads[part]))
    return done


def _taught_together(
    heads: Sequence[Head],
    sides: Sequence[str | None],
    fitter: Fitter,
    judge: Judge,
    rounds: Sequence[int],
    further: Sequence[int],
) -> list[Head]:
    corpus, heads = fitter.corpus, list(heads)
    unasked = dict(enumerate(map(corpus.on_side, sides)))  # for each head that is still being asked
    least_doubtful = max(LEAST_DOUBTFUL, DOUBTFUL_SHARE * len(corpus.texts))
    for number, count in enumerate([*rounds, *further]):
        asked = []
        for place, open_ in list(unasked.items()):
            candidates, logits = np.flatnonzero(open_), fitter.logits(fitter.fit(heads[place]))
            if number >= len(rounds) and np.sum(abs(logits[open_]) < 1) < least_doubtful:
                del unasked[place]
                continue
            chosen = candidates[(least_sure if number else spread)(logits[candidates], count)]
            open_[chosen] = False
            asked += [(place, corpus.texts[at], corpus.questions[at]) for at in chosen.tolist()]
        if not asked:
            break
        values = judge([Case(text, heads[at], question) for at, text, question in asked])
        for (at, text, question), value in zip(asked, values.round(DECIMALS).tolist(), strict=True):
            if not np.isnan(value):
                heads[at] = replace(heads[at], answers=(*heads[at].answers, Answer(text, value, judge.name, question)))
    return [replace(head, weights=fitter.fit(head)) for head in heads]


def spread(logits: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """The places at geometrically spaced ranks, from the best down."""
    deepest = min(len(logits), max(LEAST_DEPTH, int(DEEPEST_SHARE * len(logits))))
    steps = np.arange(count)
    ranks = np.maximum.accumulate(np.geomspace(1, max(1, deepest), count).astype(int) - 1 - steps) + steps
    return np.argsort(-logits, kind="stable")[ranks[ranks < len(logits)]]


def least_sure(logits: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    return np.argsort(np.abs(logits), kind="stable")[:count]
