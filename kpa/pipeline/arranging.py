"""Arranging counted key points in a tree, equivalent ones as one node."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit

from kpa.coding.fitting import Fitter
from kpa.frame.records import KeyPoint
from kpa.frame.settings import Settings
from kpa.hierarchy.build import build_hierarchy
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.hierarchy.scores import EVEN_ODDS

# The text scorer is generous to any two key points on one theme, so their mean must be above even odds.
COMBINED_THRESHOLD = 0.6
LEAST_SHARED = 2 * COMBINED_THRESHOLD - 1  # with less, even a perfect text score falls short
FEW_SENTENCES = 15
NEAR_MISS = 0.9  # in logits below a match
SAME_SENTENCES = 0.4
LARGEST_CHILD = 0.6  # of its parent's sentences; two large themes that touch both stay roots


@dataclass(frozen=True)
class KeyPointScorer:
    """The scorer that `--scorer` names: an inclusion scorer, a text scorer, or the mean of one of each."""

    inclusion: str | None
    text: NliScorer | None
    builder: str

    @classmethod
    def load(cls, settings: Settings, *, english: bool) -> "KeyPointScorer":
        name = settings.scorer if settings.scorer != "auto" else "combined" if english else "bininc"
        if name in INCLUSION_SCORERS:
            return cls(name, None, settings.builder)
        text = load_text_scorer("default" if name in ("text", "combined") else name, settings.precision)
        return cls(None if name == "text" else "bininc", text, settings.builder)

    @property
    def threshold(self) -> float:
        return COMBINED_THRESHOLD if self.inclusion and self.text else EVEN_ODDS

    def scores(self, key_points: Sequence[KeyPoint], matches: sparse.csr_array, loose: sparse.csr_array) -> np.ndarray:
        """How far each key point supports each other one, on a scale where 0.5 is even odds."""
        inclusion, sizes = INCLUSION_SCORERS[self.inclusion or "bininc"], (matches > 0).sum(axis=1)
        # A handful of matches says little about overlap, so a small key point leans on its near misses too.
        trust = (sizes / (sizes + FEW_SENTENCES))[:, None]
        shared = trust * inclusion(matches) + (1 - trust) * inclusion(loose)
        if self.text is None:
            return shared
        texts = [point.text for point in key_points]
        read = ~np.eye(len(texts), dtype=bool)
        alike = (np.minimum(shared, shared.T) >= SAME_SENTENCES) & self.text.may_be_equivalent(texts)
        if self.inclusion:
            # The text scorer is slow, so it reads only the pairs that have a chance.
            read &= (shared >= LEAST_SHARED) & (alike | _may_be_under(key_points, sizes))
        supports = np.zeros_like(shared)
        if read.any():
            scores = self.text.score_pairs([(texts[i], texts[j]) for i, j in np.argwhere(read)])
            supports[read] = np.interp(scores, [0, self.text.threshold, 1], [0, EVEN_ODDS, 1])
        if self.inclusion is None:
            return self.text.one_way(texts, supports)
        # A general wording adds no level if it has hardly any sentences beyond those of the specific one.
        return (shared + np.where(alike, np.maximum(supports, supports.T), supports)) / 2


def _may_be_under(key_points: Sequence[KeyPoint], sizes: np.ndarray) -> np.ndarray:
    """True at `[i, j]` where `j` is clearly the larger and, if it was extracted, was chosen before `i`.

    Main themes are chosen first. A large key point that comes late straddles them, and would swallow them all.
    """
    supplied = np.array([point.source_row is None for point in key_points])
    return (sizes[:, None] <= LARGEST_CHILD * sizes) & (np.tri(len(sizes), dtype=bool) | supplied)


def matcher_scores(key_points: Sequence[KeyPoint], fitter: Fitter) -> tuple[sparse.csr_array, sparse.csr_array]:
    """What the bi-encoder alone says, as [key points, sentences]: its matches, and those with its near misses."""
    corpus, scale, rows = fitter.corpus, fitter.scale, []
    least = scale.slope * scale.least + scale.bias
    for point, embedding in zip(key_points, fitter.encoder.embed([point.text for point in key_points]), strict=True):
        logits = scale.slope * (corpus.embeddings @ embedding) + scale.bias
        is_near = corpus.on_side(point.side) & (logits >= least - NEAR_MISS)
        rows.append(sparse.csr_array(np.where(is_near, expit(logits), 0)[None]))
    loose = sparse.vstack(rows, format="csr")
    return loose * (loose >= expit(least)), loose


def arrange(
    key_points: Sequence[KeyPoint],
    matches: sparse.csr_array,
    loose: sparse.csr_array,
    scorer: KeyPointScorer,
    *,
    keeps_tree: bool = False,
) -> list[KeyPoint]:
    """The key points that remain, with their ids, and with parents and other wordings filled in.

    One whose parent is not among them stays under that theme, and is arranged with the others there.
    `matches` and `loose` are those of `matcher_scores`. A supplied key point is never merged away and takes in no
    other, and with `keeps_tree` it keeps its parent too.
    """
    given = {point.id: point for point in key_points}
    placed = dict(given)
    merged: set[int] = set()
    groups = defaultdict(list)
    for point in key_points:
        groups[point.side, None if point.parent_id in given else point.parent_id].append(point.id)
    for (_, theme), ids in groups.items():
        if keeps_tree and all(given[id].source_row is None for id in ids):
            continue
        texts = [given[id].text for id in ids]
        tree = build_hierarchy(
            texts,
            scores=scorer.scores([given[id] for id in ids], matches[ids], loose[ids]),
            threshold=scorer.threshold,
            builder=scorer.builder,
        )
        # Supplied key points come first, then extracted ones from the best down: the first speaks for its cluster.
        heads = [ids[min(cluster)] for cluster in tree.clusters]
        for cluster, head, parent in zip(tree.clusters, heads, tree.parents, strict=True):
            others = [given[ids[member]] for member in sorted(cluster)[1:]]
            repeats = [point for point in others if point.source_row is not None]
            merged.update(point.id for point in repeats)
            if given[head].source_row is not None:
                placed[head] = replace(given[head], other_wordings=tuple(point.text for point in repeats))
            parents = {
                head: theme if parent is None else heads[parent],
                **{point.id: head for point in others},
            }
            for id, parent_id in parents.items():
                if not (keeps_tree and given[id].source_row is None):
                    placed[id] = replace(placed[id], parent_id=parent_id)
    return [point for point in placed.values() if point.id not in merged]


def keep(key_points: Sequence[KeyPoint], kept: Sequence[int]) -> list[KeyPoint]:
    """The key points with the ids in `kept`, numbered in that order, each under its nearest kept ancestor."""
    by_id = {point.id: point for point in key_points}
    new_ids = {id: place for place, id in enumerate(kept)}

    def kept_parent(point: KeyPoint) -> int | None:
        if point.parent_id is None:
            return None
        return new_ids[point.parent_id] if point.parent_id in new_ids else kept_parent(by_id[point.parent_id])

    return [replace(by_id[id], id=new_ids[id], parent_id=kept_parent(by_id[id])) for id in kept]
