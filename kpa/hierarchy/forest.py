"""A directed forest whose nodes are clusters of equivalent key points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kpa.errors import KpaError

NO_PARENT = -1


class Forest(NamedTuple):
    """The shape of a hierarchy: each cluster's key points, and its parent among the clusters."""

    clusters: tuple[tuple[int, ...], ...]
    parents: tuple[int | None, ...]

    @classmethod
    def from_labels(cls, labels: np.ndarray, parents: np.ndarray) -> "Forest":
        """Key point `i` is in the cluster `labels[i]`, whose parent is `parents[labels[i]]` or `NO_PARENT`.

        Clusters come in the order of their first key points, so equal forests compare equal.
        """
        members: dict[int, list[int]] = {}
        for index, label in enumerate(labels.tolist()):
            members.setdefault(label, []).append(index)
        position = {label: place for place, label in enumerate(members)}
        above = parents[list(members)].tolist()
        return cls(
            tuple(map(tuple, members.values())),
            tuple(None if label == NO_PARENT else position[label] for label in above),
        )

    def to_labels(self) -> tuple[np.ndarray, np.ndarray]:
        """The two arrays that `from_labels` takes."""
        label_of = {index: label for label, cluster in enumerate(self.clusters) for index in cluster}
        labels = [label_of[index] for index in range(len(label_of))]
        parents = [NO_PARENT if parent is None else parent for parent in self.parents]
        return np.array(labels, dtype=np.int64), np.array(parents, dtype=np.int64)

    def lineage(self, cluster: int | None) -> Iterator[int]:
        """A cluster, then its ancestors from the nearest up."""
        while cluster is not None:
            yield cluster
            cluster = self.parents[cluster]

    def related(self) -> np.ndarray:
        """True at `[i, j]` where `j` is another key point of `i`'s cluster or of one above it."""
        under = np.zeros((len(self.clusters),) * 2, dtype=bool)
        for cluster in range(len(self.clusters)):
            under[cluster, list(self.lineage(cluster))] = True
        labels, _ = self.to_labels()
        related = under[labels][:, labels]
        np.fill_diagonal(related, False)
        return related


@dataclass(frozen=True)
class Hierarchy:
    """Key points in a forest. `clusters` index `key_points`; `parents` index `clusters`, None at a root."""

    key_points: tuple[str, ...]
    clusters: tuple[tuple[int, ...], ...]
    parents: tuple[int | None, ...]

    def __post_init__(self) -> None:
        members = sorted(index for cluster in self.clusters for index in cluster)
        if members != list(range(len(self.key_points))) or not all(self.clusters):
            raise KpaError(
                f"Each of the {len(self.key_points)} key points must be in exactly one cluster, "
                "and no cluster may be empty."
            )
        allowed = {None, *range(len(self.clusters))}
        if len(self.parents) != len(self.clusters) or not allowed.issuperset(self.parents):
            raise KpaError("Each cluster needs one entry in `parents`: another cluster's index, or None.")
        cut_off = set(range(len(self.clusters))) - {cluster for cluster, _ in self._walk()}
        if cut_off:
            raise KpaError(f"The clusters {sorted(cut_off)} are in or under a cycle. Remove one relation.")

    @classmethod
    def from_edges(
        cls, key_points: Sequence[str], clusters: Sequence[Sequence[int]], edges: Iterable[Sequence[int]]
    ) -> "Hierarchy":
        """From ThinkP's layout, where an edge is a pair (general, specific) of indexes into `clusters`."""
        parents: dict[int, int] = {}
        for edge in edges:
            if len(edge) != 2 or not all(cluster in range(len(clusters)) for cluster in edge):
                raise KpaError(f"The relation {edge} is not a pair of indexes into {len(clusters)} clusters.")
            general, specific = edge
            if parents.setdefault(specific, general) != general:
                raise KpaError(f"Cluster {specific} has two parents, {parents[specific]} and {general}. Keep one.")
        above = tuple(parents.get(cluster) for cluster in range(len(clusters)))
        return cls(tuple(key_points), tuple(map(tuple, clusters)), above)

    @property
    def forest(self) -> Forest:
        """The shape without the texts."""
        return Forest(self.clusters, self.parents)

    def edges(self) -> list[tuple[int, int]]:
        """The pairs that `from_edges` takes."""
        return [(parent, cluster) for cluster, parent in enumerate(self.parents) if parent is not None]

    def relations(self) -> set[tuple[int, int]]:
        """Every (specific, general) pair of key point indexes: implied ones too, equivalents both ways."""
        return {(specific, general) for specific, general in np.argwhere(self.forest.related()).tolist()}

    def __str__(self) -> str:
        return "\n".join(
            "  " * depth + "- " + " | ".join(self.key_points[index] for index in self.clusters[cluster])
            for cluster, depth in self._walk()
        )

    def _walk(self) -> Iterator[tuple[int, int]]:
        """Each cluster that a root leads to, with its depth, in reading order."""
        children: dict[int | None, list[int]] = {}
        for cluster, parent in reversed(list(enumerate(self.parents))):
            children.setdefault(parent, []).append(cluster)
        stack = [(root, 0) for root in children.get(None, [])]
        while stack:
            cluster, depth = stack.pop()
            yield cluster, depth
            stack += [(child, depth + 1) for child in children.get(cluster, [])]
