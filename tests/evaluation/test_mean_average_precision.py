import json
import warnings
from pathlib import Path

import evaluate
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import kpa
from kpa.data.groups import groups_of_pairs
from kpa.evaluation.mean_average_precision import (
    average_precision,
    best_matches,
    bootstrap_interval,
    mean_average_precision,
)

ROOT = Path(__file__).parents[2]


def reference(arg_id, labels, topic="t"):
    return {"arg_id": arg_id, "topic": topic, "stance": 1, "key_point_ids": ["k1", "k2"], "labels": labels}


def prediction(arg_id, scores, ids=("k1", "k2")):
    return {"arg_id": arg_id, "key_point_ids": list(ids)[: len(scores)], "scores": scores}


def measure(predictions, references, variant="current"):
    return mean_average_precision(best_matches(predictions, references), variant)


@pytest.fixture
def metric(monkeypatch):
    monkeypatch.chdir(ROOT)
    return evaluate.load("kpa_map")


@pytest.mark.filterwarnings("ignore:.*(no prediction|unknown key point)")
@pytest.mark.parametrize("name", ["dev-word-overlap.json", "dev-most-missing.json", "dev-unknown-ids.json"])
def test_both_variants_equal_the_official_scorer(name, metric, data_dir):
    golden = data_dir("argkp").parent.parent / "golden"
    if not golden.is_dir():
        pytest.skip("the official scorer's values are not beside KPA_DATA_DIR")
    scores = json.loads((golden / name).read_text())
    references = [
        {
            "arg_id": id,
            "topic": group.topic,
            "stance": group.stance,
            "key_point_ids": list(group.key_points),
            "labels": labels,
        }
        for group in groups_of_pairs(kpa.load_dataset("argkp")["validation"].to_list())
        for id, labels in zip(group.arguments, group.labels.tolist(), strict=True)
    ]
    ids = [record["arg_id"] for record in references]
    predictions = [prediction(id, list(scores.get(id, {}).values()), scores.get(id, {})) for id in ids]
    for variant, expected in json.loads((golden / "expected.json").read_text())[name].items():
        found = metric.compute(predictions=predictions, references=references, variant=variant)
        assert found["map_strict"] == pytest.approx(expected["strict"], abs=1e-9)
        assert found["map_relaxed"] == pytest.approx(expected["relaxed"], abs=1e-9)


def test_undecided_is_a_mistake_in_strict_and_a_match_in_relaxed(metric):
    references = [
        reference("a", [-1, 0]),
        reference("b", [0, 1]),
        reference("c", [0, 0]),
        reference("d", [0, 0]),
    ]
    predictions = [
        prediction(id, scores) for id, scores in zip("abcd", ([0.9, 0], [0, 0.8], [0.1], [0.1]), strict=True)
    ]
    found = metric.compute(predictions=predictions, references=references)
    assert found == {"map_strict": 0.25, "map_relaxed": 1.0, "map_avg": 0.625}
    assert measure(predictions, references, "earlier")["map_strict"] == 0.5


def test_the_metric_ignores_other_fields_in_a_batch_or_one_by_one(metric):
    predictions = [prediction("a", [0.9]) | {"model": "mine"}, prediction("b", [0.1])]
    references = [reference("a", [1, 0]) | {"argument": "Text"}, reference("b", [0, 0])]
    assert metric.compute(predictions=predictions, references=references)["map_avg"] == 1
    metric.add(prediction=predictions[0], reference=references[0])
    metric.add(predictions=predictions[1], references=references[1])
    assert metric.compute()["map_avg"] == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [({"arg_id": "a"}, "has no 'key_point_ids'"), ("a", "list of dicts"), (reference("a", [0.5, 0]), "must each be")],
)
def test_the_metric_names_a_faulty_reference(metric, row, message):
    with pytest.raises(kpa.KpaError, match=message):
        metric.compute(predictions=[prediction("a", [0.5])], references=[row])


def test_no_predictions_at_all_give_zero_with_a_warning():
    with pytest.warns(UserWarning, match="2 arguments have no prediction"):
        assert measure([], [reference("a", [1, 0]), reference("b", [1, 0])])["map_avg"] == 0


def test_a_group_of_one_is_left_out_with_a_warning():
    references = [reference("a", [1, 0]), reference("b", [1, 0]), reference("c", [0, 0], "other")]
    with pytest.warns(UserWarning, match="1 groups of one"):
        assert measure([prediction(id, [0.9]) for id in "abc"], references)["map_avg"] == 1


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        ([prediction("a", [float("nan")])], [reference("a", [1, 0])], "NaN"),
        ([prediction("z", [0.5])], [reference("a", [1, 0])], "unknown arg_id, such as 'z'"),
        ([prediction("a", [0.5])] * 2, [reference("a", [1, 0])], "twice"),
        ([prediction("a", [0.5, 0.1], ["k1", "k1"])], [reference("a", [1, 0])], "predictions, 'a' has .* 'k1' twice"),
        ([], [reference("a", [1, 0]) | {"key_point_ids": ["k2", "k2"]}], "references, 'a' has .* 'k2' twice"),
        ([prediction("a", [0.5])], [reference("a", [1])], "differ in length"),
        ([prediction("a", [0.5])], [reference("a", [2, 0])], "must each be"),
        ([prediction("a", [0.5])], [reference("a", [1, 0])], "at least two arguments"),
    ],
)
def test_bad_records_are_named(predictions, references, message):
    with pytest.raises(kpa.KpaError, match=message):
        measure(predictions, references)


def test_a_stance_may_be_none_but_not_the_scores(metric):
    predictions = [prediction("a", [0.9]), prediction("b", [0.1])]
    references = [reference(name, [1, 0]) | {"stance": None} for name in "ab"]
    assert metric.compute(predictions=predictions, references=references)["map_strict"] == 1
    with pytest.raises(kpa.KpaError, match="predictions has None in 'scores'"):
        metric.compute(predictions=[row | {"scores": None} for row in predictions], references=references)


TIED_ROWS = st.lists(
    st.tuples(st.sampled_from([0.0, 0.2, 0.5, 1.0]), st.sampled_from([1, 0, -1])), min_size=2, max_size=12
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(TIED_ROWS, st.randoms(use_true_random=False))
def test_the_order_of_rows_does_not_matter_even_with_ties(rows, random):
    predictions = [prediction(f"a{number}", [score]) for number, (score, _) in enumerate(rows)]
    references = [reference(f"a{number}", [label, 0]) for number, (_, label) in enumerate(rows)]
    shuffled = random.sample(predictions, len(rows)), random.sample(references, len(rows))
    assert measure(*shuffled) == measure(predictions, references)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(TIED_ROWS)
def test_average_precision_is_scikit_learns(rows):
    scores, labels = np.array(rows).T
    with warnings.catch_warnings(action="ignore"):
        expected = average_precision_score(labels == 1, scores)
    assert average_precision(labels == 1, scores) == pytest.approx(expected)


def test_the_interval_holds_the_figure_and_narrows_with_more_arguments():
    widths = []
    for size in (40, 400):
        references = [reference(f"a{number}", [number % 3 > 0, 0]) for number in range(size)]
        groups = best_matches([prediction(f"a{number}", [number / size]) for number in range(size)], references)
        low, high = bootstrap_interval(groups)["map_strict"]
        assert low < mean_average_precision(groups)["map_strict"] < high
        widths.append(high - low)
    assert widths[1] < widths[0] / 2
