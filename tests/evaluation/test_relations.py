import evaluate
import numpy as np
import pytest

import kpa
from kpa.evaluation.relations import auc, best_step, local_counts
from kpa.runtime.folders import shipped_folder

CHAIN = {"kps": ["a", "b", "c"], "clusters": [[0], [1], [2]], "relations": [[0, 1], [1, 2]]}
FLAT = {**CHAIN, "relations": []}
STAR = {**CHAIN, "relations": [[0, 1], [0, 2]]}


@pytest.fixture(scope="module")
def metric():
    return evaluate.load(str(shipped_folder("metrics") / "kph_f1"))


@pytest.mark.parametrize("spelling", ["Hotel", "hotel"])
def test_f1_is_pooled_within_a_domain_then_averaged(metric, spelling):
    references = [{**CHAIN, "domain": domain} for domain in ("Hotel", spelling, "PC")]
    results = metric.compute(predictions=[STAR, FLAT, CHAIN], references=references)
    assert (results["precision_hotel"], results["recall_hotel"]) == pytest.approx((1, 2 / 6))
    assert (results["f1_hotel"], results["f1_pc"], results["f1"]) == pytest.approx((0.5, 1, 0.75))


def test_rows_added_one_by_one_may_have_other_fields(metric):
    gold = {**CHAIN, "domain": "PC", "title": "A laptop"}
    metric.add(prediction={**gold, **STAR}, reference=gold)
    metric.add(predictions={**gold, **FLAT}, references=gold)
    assert metric.compute()["f1"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("prediction", "message"),
    [
        ({**CHAIN, "kps": ["b", "a", "c"]}, "in their order"),
        ({**CHAIN, "relations": [[0, 1], [1, 0]]}, "cycle"),
        ({"kps": ["a"]}, "no 'clusters'"),
        ({**CHAIN, "relations": None}, "None in 'relations'"),
        ({**CHAIN, "clusters": [[0, 1, 2], None]}, "None in 'clusters'"),
        (None, "not a list of dicts"),
    ],
)
def test_the_metric_refuses_a_faulty_prediction(metric, prediction, message):
    with pytest.raises(kpa.KpaError, match=message):
        metric.compute(predictions=[prediction], references=[{**CHAIN, "domain": "PC"}])


def test_no_summaries_are_an_error(metric):
    with pytest.raises(kpa.KpaError, match="nothing to measure"):
        metric.compute(predictions=[], references=[])


def test_thinkp_loads_whole_and_the_metric_takes_its_rows(metric, data_dir):
    rows = kpa.load_dataset("thinkp", data_dir("thinkp"))["test"]
    gold = [kpa.Hierarchy.from_edges(row["kps"], row["clusters"], row["relations"]) for row in rows]
    assert (len(gold), sum(len(hierarchy.relations()) for hierarchy in gold)) == (12, 1418)
    assert metric.compute(predictions=rows, references=rows)["f1"] == 1


def test_auc_takes_the_best_precision_at_each_recall_from_a_tenth_on():
    counts = np.array([[20, 80, 20], [20, 40, 20], [3, 3, 20], [1, 1, 20]])
    assert auc(counts) == pytest.approx(0.85 * (1 + 0.5) / 2)


def test_auc_counts_the_stretch_before_the_first_recall_of_coarse_scores():
    gold = np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], bool)
    half = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]])
    assert auc(local_counts(gold * 1.0, gold)) == pytest.approx(0.9)
    assert auc(local_counts(half, gold)) == pytest.approx(0.4 + 0.5 * (1 + 1 / 3) / 2)
    assert auc(local_counts(np.ones((3, 3)), gold)) == pytest.approx(0.9 / 3)
    assert auc(local_counts(half, np.zeros_like(gold))) == 0


def test_a_score_equal_to_the_threshold_counts_and_ties_go_the_way_asked():
    counts = local_counts(np.array([[1, 0.7], [0.2, 1]]), np.array([[False, True], [False, False]]))
    assert (best_step(counts, lowest=True), best_step(counts)) == (21, 70)
