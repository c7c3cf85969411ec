"""Broader themes, each of which gathers several roots: "Transportation" over "Traffic" and "Public transit".

Extraction passes them over, since the narrower themes hold their sentences already.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress

import numpy as np

from kpa.coding.encoder import Encoder
from kpa.extraction.themes import WIDEST
from kpa.frame.records import KeyPoint
from kpa.frame.tree import subtree_unions
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scores import EVEN_ODDS
from kpa.pipeline.evidence import WHOLE_FILE, Evidence
from kpa.pipeline.parents import large_enough
from kpa.pipeline.repeats import repeats

SEVERAL = 2
MOST_READ, ROOTS_READ = 64, 4  # the phrases that the scorer's network reads, each against its closest roots


def proposals(
    points: Sequence[KeyPoint], evidence: Evidence, phrases: Sequence[KeyPoint], encoder: Encoder, scorer: NliScorer
) -> Iterator[tuple[KeyPoint, set[int]]]:
    """Phrases that several roots entail, with those roots, the likeliest first.

    None is the whole file's subject, or a root in other words, or has only roots that an earlier one has.
    """
    known = {text.lower() for point in points for text in (point.text, *point.other_wordings)}
    if not (phrases := [phrase for phrase in phrases if phrase.text.lower() not in known]):
        return
    roots = [point for point in points if point.parent_id is None]
    cosines = encoder.embed([one.text for one in phrases]) @ encoder.embed([one.text for one in roots]).T
    closest = np.argsort(-cosines, kind="stable")[:, :ROOTS_READ]
    read = np.argsort(-np.sort(cosines)[:, -SEVERAL], kind="stable")[:MOST_READ]
    readings = scorer.log_odds([(roots[root].text, phrases[at].text) for at in read for root in closest[at]])
    below = {at: closest[at][own] for at, own in zip(read, readings[:, 0].reshape(len(read), -1) > 0, strict=True)}
    sentences, seen = subtree_unions(points, evidence.sentences), list[set[int]]()
    for at in sorted(below, key=lambda at: -cosines[at, below[at]].sum()):
        phrase, ids = phrases[at], {roots[root].id for root in below[at]}
        if len(ids) < SEVERAL or any(ids <= other for other in seen):
            continue
        if scorer.log_odds([(phrase.text, points[id].text) for id in ids])[:, 0].max() > 0:
            continue
        entail = scorer.log_odds([(root.text, phrase.text) for root in roots])[:, 0] > 0
        ids = {root.id for root in compress(roots, entail)}
        if len(set().union(*(sentences[id] for id in ids))) <= WIDEST * evidence.total:
            seen.append(ids)
            yield phrase, ids


def gathered(points: Sequence[KeyPoint], evidence: Evidence, roots: Collection[int], scorer: NliScorer) -> set[int]:
    """Those of the `roots` that are mostly inside the last of the `points`. None, unless that makes it a good theme."""
    theme = points[-1].id
    fits = large_enough(points, evidence)[:, theme] & (evidence.inclusion[:, theme] > EVEN_ODDS)
    inside = {root for root in roots if fits[root]}
    is_good = len(inside) >= SEVERAL and evidence.shares[theme] <= WHOLE_FILE
    return inside if is_good and theme not in repeats(points, evidence, scorer) else set()
