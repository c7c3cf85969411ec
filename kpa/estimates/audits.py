"""What an audit says of each key point: how many comments truly have it, and how well the model finds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kpa.estimates.audit_order import AuditOrder
from kpa.estimates.correction import Evidence
from kpa.estimates.shares import Population
from kpa.estimates.significance import Floats
from kpa.frame.decisions import Marks, Scores
from kpa.frame.result import Result
from kpa.frame.tree import in_tree_order, subtree_codes

TRIAL_AUDIT = 30  # until it has this many comments, an audit is rough, and follows the model as that is taught


@dataclass(frozen=True)
class Estimate:
    """Of a key point with those under it. Only the shares are weighted, as everywhere.

    Precision and recall are the model's, on the audited comments that it was not taught. They are None where those
    hold no match, or no true one.
    """

    estimate: float
    estimate_low: float
    estimate_high: float
    precision: float | None
    recall: float | None
    estimate_share: float
    estimate_share_low: float
    estimate_share_high: float
    audited: int

    @property
    def is_rough(self) -> bool:
        """Whether only its interval is worth showing."""
        return self.audited < TRIAL_AUDIT and self.estimate_low != self.estimate_high


def estimates(summary: Result, order: AuditOrder | None = None) -> dict[int, Estimate]:
    """By id, for each key point whose whole subtree is audited."""
    if not summary.decisions.forecasts:
        return {}
    order = order or AuditOrder.of(summary)
    weights, codes = Population.of(summary).weights[order.rows], subtree_codes(summary.key_points)
    weights /= weights.sum() or 1
    found = {}
    for id_, evidence in evidence_of(summary, order).items():
        count, share = evidence.total(np.ones(len(weights))), evidence.total(weights)
        precision, recall = _precision_and_recall(summary, order, codes[id_], evidence.answers)
        value, low, high = (round(figure, 1) for figure in (count.value, count.low, count.high))
        size = len(evidence.answers)
        found[id_] = Estimate(value, low, high, precision, recall, share.value, share.low, share.high, size)
    for point in reversed(in_tree_order(summary.key_points)):
        if point.id in found and point.parent_id in found:
            found[point.parent_id] = _at_least(found[point.parent_id], found[point.id])
    return found


def _at_least(parent: Estimate, child: Estimate) -> Estimate:
    """A parent has its child's comments, but each is estimated apart, so chance alone may put it lower."""
    figures = [name for name in vars(parent) if name.startswith("estimate")]
    return replace(parent, **{name: max(getattr(parent, name), getattr(child, name)) for name in figures})


def evidence_of(summary: Result, order: AuditOrder) -> dict[int, Evidence]:
    decisions, size, found = summary.decisions, len(order.rows), {}
    for id_, codes in enumerate(subtree_codes(summary.key_points)):
        if decisions.forecasts.keys() >= set(codes) and (answers := order.answers(decisions.final, codes)):
            forecasts = [decisions.forecasts[code] for code in codes]
            chances, known = _chances(forecasts, size), np.zeros((len(codes), size), bool)
            for at, (code, forecast) in enumerate(zip(codes, forecasts, strict=True)):
                for place in forecast.known:  # the analyst may have changed their mind since
                    known[at, place] = True
                    chances[at, place] = decisions.final.get(order.keys[place], {}).get(code, chances[at, place])
            is_known = known.all(axis=0) | (known & (chances > 0)).any(axis=0)
            settled = _settled(decisions.final, order, codes)
            found[id_] = Evidence(chances.max(axis=0), np.asarray(is_known), np.array(answers), *settled)
    return found


def _settled(marks: Marks, order: AuditOrder, codes: Sequence[str]) -> tuple[list[int], list[int]]:
    """The places that are decided to have any of the codes, and those decided to have none."""
    said = [(at, {own.get(code) for code in codes}) for key, own in marks.items() for at in order.places.get(key, ())]
    return [at for at, values in said if True in values], [at for at, values in said if values == {False}]


def _chances(scores: Sequence[Scores], size: int) -> Floats:
    chances = np.zeros((len(scores), size))
    for row, own in zip(chances, scores, strict=True):
        row[list(own.places)] = own.chances
    return chances


def _precision_and_recall(
    summary: Result, order: AuditOrder, codes: Sequence[str], answers: NDArray[np.bool_]
) -> tuple[float | None, float | None]:
    decisions, size = summary.decisions, len(answers)
    scores = _chances([decisions.tested.get(code, Scores()) for code in codes], len(order.rows))[:, :size]
    unseen = np.array([decisions.learned.get(key, {}).keys().isdisjoint(codes) for key in order.keys[:size]])
    matched, true = scores.max(axis=0)[unseen] >= summary.threshold, answers[unseen]
    return float(true[matched].mean()) if matched.any() else None, float(matched[true].mean()) if true.any() else None
