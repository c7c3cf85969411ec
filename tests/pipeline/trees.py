"""Counted trees, made by hand."""

import numpy as np

from kpa.frame.records import KeyPoint
from kpa.pipeline.evidence import Evidence


def counted(*nodes, share=0.1):
    """Each node is its kind, its parent and its own rows, of one sentence each."""
    points = [
        KeyPoint(id, f"text {id}", parent_id=parent, kind=kind, source_row=0)
        for id, (kind, parent, _) in enumerate(nodes)
    ]
    matched = [set(rows) for *_, rows in nodes]
    return points, Evidence(
        matched, matched, [share] * len(nodes), 1000, [np.isin(range(1000), [*rows]) * 1.0 for rows in matched]
    )


def square(size, cells):
    matrix = np.zeros((size, size))
    for pair, value in cells.items():
        matrix[pair] = value
    return matrix


def under_a_root(parents):
    """The ids from which `parents` leads up to a root, and so into no cycle and to nothing that is gone."""
    reached = {None}
    for _ in parents:
        reached |= {id for id, parent in parents.items() if parent in reached}
    return reached - {None}
