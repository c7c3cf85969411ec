"""Giving a summary few roots: what is extracted goes under the themes, and the smallest of the rest is dropped."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from kpa.coding.fitting import Fitter, Floats
from kpa.frame.records import THEME, KeyPoint
from kpa.frame.tree import in_tree_order

# How well a point must fit a theme, and how well a smaller theme must, to stand under it.
POINT_FITS, THEME_FITS = 0.3, 0.6
WHOLE_FILE = 0.35  # a theme that proves to hold more of the sentences is what they are all about, and is left out
MOST_ROOTS = 20  # unless each further one has a `NOTABLE` share of the comments
NOTABLE = 0.02
SAYS_IT_ALL = 0.75  # a theme's only child that has this share of its comments takes its place


def under_themes(key_points: Sequence[KeyPoint], themes: int, scores: Floats, fitter: Fitter) -> list[KeyPoint]:
    """The key points, of which the first few are `themes`, each under the theme that it fits best, if any.

    `scores` is [key points, sentences]. The fit is the mean of how far its sentences are on the theme, and its wording.
    """
    sure = np.where(scores >= 0.5, scores, 0)
    sizes = sure @ fitter.corpus.comment_counts()
    shares = sure @ scores[:themes].T / sure.sum(axis=1, keepdims=True).clip(1e-9)
    embeddings = fitter.encoder.embed([point.text for point in key_points])
    fits = (shares + expit(fitter.scale.slope * (embeddings @ embeddings[:themes].T - fitter.scale.centre))) / 2

    def best(place: int, among: Sequence[int], least: float) -> int | None:
        return max((theme for theme in among if fits[place, theme] >= least), key=fits[place].__getitem__, default=None)

    parents: dict[int, int | None] = {}
    kept = [point.id for point in key_points if point.kind != THEME or np.mean(sure[point.id] > 0) <= WHOLE_FILE]
    headings = sorted((place for place in kept if place < themes), key=lambda theme: -sizes[theme])
    for theme in headings:
        parents[theme] = best(theme, [root for root, above in parents.items() if above is None], THEME_FITS)
    parents |= {place: best(place, headings, POINT_FITS) for place in kept if place >= themes}
    return [replace(point, parent_id=parents[point.id]) for point in key_points if point.id in parents]


def with_few_roots(key_points: Sequence[KeyPoint], matched: Sequence[set[int]], comments: int) -> list[int]:
    """The places of the key points that stay. `matched` holds each one's own rows."""
    rows, order = [set(own) for own in matched], in_tree_order(key_points)
    for point in reversed(order):
        if point.parent_id is not None:
            rows[point.parent_id] |= rows[point.id]
    roots = sorted((point.id for point in key_points if point.parent_id is None), key=lambda id: -len(rows[id]))
    gone = {id for id in roots[MOST_ROOTS:] if len(rows[id]) < NOTABLE * comments}
    for point in order:
        if point.parent_id in gone:
            gone.add(point.id)
    for theme in (point for point in key_points if point.kind == THEME):
        below = [len(rows[point.id]) for point in key_points if point.parent_id == theme.id]
        if len(below) == 1 and below[0] >= SAYS_IT_ALL * len(rows[theme.id]):
            gone.add(theme.id)
    return [point.id for point in key_points if point.id not in gone]
