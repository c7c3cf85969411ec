from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kpa.estimates.audit_order import AuditOrder
from kpa.estimates.audits import estimates
from kpa.estimates.comparison import compare
from kpa.estimates.correction import Evidence
from kpa.estimates.groups import groups_of
from kpa.frame.decisions import Decisions, Scores
from kpa.frame.records import KeyPoint
from kpa.report import page
from tests.handmade import summary_of


@pytest.mark.parametrize(("share", "found", "false"), [(0.02, 0.7, 0.003), (0.2, 0.9, 0.02), (0.05, 0.0, 0.2)])
@pytest.mark.parametrize("spread", [0, 0.6])
def test_intervals_hold_the_truth_however_poor_the_model(share, found, false, spread):
    random = np.random.default_rng(0)
    truth = np.arange(2000) < 2000 * share
    chances = (random.random(2000) < np.where(truth, found, false)) * 0.9
    weights = random.lognormal(truth * spread / 2, spread)
    totals = [
        Evidence(chances[order], np.zeros(2000, bool), truth[order][:300]).total(weights[order])
        for order in (random.permutation(2000) for _ in range(400))
    ]
    assert np.mean([total.low <= weights @ truth <= total.high for total in totals]) >= 0.92
    assert np.mean([total.value for total in totals]) == pytest.approx(weights @ truth, rel=0.06)


def audited(size, rows=400, leave_out=()):
    """The model finds the point in every second comment of the north, and people in every second of all."""
    table = [{f"Comment {row}": {0: 0.9} if row % 4 == 0 else {}} for row in range(rows)]
    area = ["north" if row % 4 < 2 else "south" for row in range(rows)]
    summary = summary_of(table, [KeyPoint(0, "Buses")], {"area": area}, compare_by="area")
    order = AuditOrder.of(summary)
    places = tuple(np.flatnonzero(order.rows % 4 == 0).tolist())
    scores = {"K1": Scores(places, (0.9,) * len(places))}
    marks = {order.keys[at]: {"K1": bool(order.rows[at] % 2 == 0)} for at in range(size) if at not in leave_out}
    return replace(summary, decisions=Decisions(audited=marks, forecasts=scores, tested=scores))


def test_a_whole_audit_is_the_truth():
    found = estimates(audited(400))[0]
    assert (found.estimate_low, found.estimate, found.estimate_high) == (200, 200, 200)
    assert (found.precision, found.recall, found.estimate_share) == (1, 0.5, pytest.approx(0.5))


def test_nothing_after_a_gap_in_the_sample_counts():
    assert estimates(audited(100, leave_out=[60])) == estimates(audited(60))


@pytest.mark.parametrize("seed", range(20))
def test_no_parent_is_estimated_below_its_child(seed):
    random = np.random.default_rng(seed)
    points, columns = [KeyPoint(0, "Transport"), KeyPoint(1, "Buses", parent_id=0)], {"area": ["north"] * 500}
    summary = summary_of([{f"Comment {row}": {}} for row in range(500)], points, columns, compare_by="area")
    keys, truth = AuditOrder.of(summary).keys, random.random(500) < 0.2
    found = {"K1": random.random(500) < 0.3, "K2": truth & (random.random(500) < 0.8)}
    scores = {code: Scores(tuple(np.flatnonzero(own).tolist()), (0.9,) * own.sum()) for code, own in found.items()}
    marks = {keys[at]: {"K1": False, "K2": bool(truth[at])} for at in range(60)}
    summary = replace(summary, decisions=Decisions(audited=marks, forecasts=scores))
    parent, child = compare(summary, *groups_of(summary))
    assert parent.basis == "audit" and parent.share >= child.share
    parent, child = estimates(summary).values()
    for name in "estimate", "estimate_share", "estimate_low", "estimate_high":
        assert getattr(parent, name) >= getattr(child, name)


def test_a_large_audit_removes_a_difference_that_the_model_made_up():
    for size, basis, differences, words in [
        (60, "model", ["higher", "lower"], "do not use the audit"),
        (200, "audit", ["", ""], "The audit corrects these shares"),
    ]:
        summary = audited(size)
        shares = compare(summary, *groups_of(summary))
        assert [(share.basis, share.difference) for share in shares] == [(basis, one) for one in differences]
        assert words in page.render(summary)
    assert all(share.low < 0.5 < share.high for share in shares)
    assert shares[1].effective_base < 0.6 * shares[1].base


def test_the_order_of_an_audit_is_that_of_the_comments_and_not_of_the_rows():
    rows, areas = [{f"Comment {row % 7}": {}} for row in range(30)] + [{}], [str(row % 4) for row in range(31)]
    forwards, backwards = (summary_of(rows[::way], [], {"area": areas[::way]}) for way in (1, -1))
    one, other = ([(s.texts[r], s.columns["area"][r]) for r in AuditOrder.of(s).rows] for s in (forwards, backwards))
    assert one == other and len(one) == 30 and one != sorted(one)


def test_one_blank_cell_does_not_keep_the_audit_from_the_groups():
    summary = audited(200)
    summary.columns["area"][AuditOrder.of(summary).rows[-1]] = ""
    shares = compare(summary, *groups_of(summary))
    assert [(share.basis, share.difference) for share in shares] == [("audit", "")] * 3


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("is_right", [True, False])
def test_an_estimate_keeps_to_what_is_decided_of_copies(seed, is_right):
    rows = [{"A campaign's letter": {}}] * 300 + [{f"Comment {seed} {row}": {}} for row in range(700)]
    summary = summary_of(rows, [KeyPoint(0, "Buses")])
    order = AuditOrder.of(summary)
    marks = {order.keys[at]: {"K1": bool(order.rows[at] < 300) == is_right} for at in range(100)}
    found = estimates(replace(summary, decisions=Decisions(audited=marks, forecasts={"K1": Scores()})))[0]
    assert found.estimate_low >= 300 if is_right else found.estimate_high <= 700


@pytest.mark.parametrize(("size", "is_shown"), [(3, False), (60, True)])
def test_the_table_to_publish_has_no_estimate_from_too_few(tmp_path, size, is_shown):
    audited(size).save(tmp_path)
    assert ("Share by the audit" in pd.read_excel(tmp_path / "summary.xlsx", "Results", engine="openpyxl")) == is_shown
