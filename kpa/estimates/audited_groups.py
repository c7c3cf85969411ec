"""Groups' shares as an audit corrects them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kpa.estimates.audit_order import AuditOrder
from kpa.estimates.audits import evidence_of
from kpa.estimates.shares import Population
from kpa.estimates.significance import Floats, are_substantial
from kpa.frame.result import Result
from kpa.frame.tree import in_tree_order

LEAST_AUDITED = 50  # in each group but strays, unless that is all of it; with fewer, the correction is mostly noise


def audited_shares(summary: Result, of_row: NDArray[np.intp], groups: Sequence[int]) -> dict[int, Floats]:
    """By id, for each key point that is audited enough: each group's share, its variance and its audited comments."""
    if not summary.decisions.forecasts:
        return {}
    order = AuditOrder.of(summary)
    weights = Population.of(summary).weights[order.rows]
    members = np.where(of_row[order.rows] == np.array(groups)[:, None], weights, 0)
    whole = np.count_nonzero(members, axis=1)
    needed, found = np.minimum(LEAST_AUDITED, whole) * are_substantial(whole), {}
    for id_, evidence in evidence_of(summary, order).items():
        sizes = np.count_nonzero(members[:, : len(evidence.answers)], axis=1)
        if (sizes >= needed).all():
            totals = [evidence.total(own / own.sum()) for own in members]
            found[id_] = np.array([[total.value for total in totals], [total.variance for total in totals], sizes])
    for point in reversed(in_tree_order(summary.key_points)):  # chance alone may put a parent below its child
        if point.id in found and point.parent_id in found:
            found[point.parent_id][0] = np.maximum(found[point.parent_id][0], found[point.id][0])
    return found


def shrunk(size: Floats, share: Floats, variance: Floats, audited: Floats) -> Floats:
    """The size of a plain sample that is as uncertain as one of `size` whose coding adds `variance`."""
    edge = 1 / (audited + 2)
    share = share.clip(edge, 1 - edge)
    return np.minimum(size, np.maximum(1, size / (1 + size * variance / (share * (1 - share)))))
