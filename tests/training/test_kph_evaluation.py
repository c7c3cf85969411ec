"""ThinkP's protocol, and the paper's figures from the scores that its authors published."""

import numpy as np
import pytest

from kpa.hierarchy.forest import Hierarchy
from kpa.hierarchy.jsonl import Topic, read_topics
from kpa.hierarchy.scorers.stored import read_scores
from kpa.training.kph.evaluation import Scored, evaluate_builder, evaluate_scores


def published(folder, *columns):
    topics = read_topics(folder / "ThinkP.jsonl")
    key_points = {topic.name: topic.hierarchy.key_points for topic in topics}
    matrices = read_scores(folder / "all_pairwise_scores.csv", columns, key_points)
    return Scored(topics, [np.mean(each, axis=0) for each in zip(*matrices, strict=True)], 0.5)


@pytest.mark.parametrize(
    ("columns", "figures"),
    [
        (["NLI"], {"auc": 0.277, "local_f1": 0.391}),
        (["KPA-Match"], {"auc": 0.237, "local_f1": 0.363}),
        (["APInc"], {"auc": 0.277, "local_f1": 0.381}),
        (["BinInc"], {"auc": 0.288, "local_f1": 0.397}),
        (["NLI", "BinInc"], {"auc": 0.369, "auc_pc": 0.316}),
        (["NLI_BinInc_WL"], {"auc": 0.398, "local_f1": 0.481, "local_f1_hotel": 0.437}),
    ],
)
def test_the_published_scores_give_the_papers_table_3(data_dir, columns, figures):
    measures, _ = evaluate_scores(published(data_dir("thinkp"), *columns))
    assert {name: round(measures[name], 3) for name in figures} == figures


@pytest.mark.parametrize(
    ("builder", "least", "most"),
    [
        ("reduced_forest", 0.4425, 0.4435),
        ("greedy", 0.44, 0.46),
        ("greedy_gs", 0.499, 0.519),
        ("tncf", 0.49, 0.556),
    ],
)
def test_the_published_scores_give_the_papers_table_4(data_dir, builder, least, most):
    assert least <= evaluate_builder(published(data_dir("thinkp"), "NLI_BinInc_WL"), builder).measures["f1"] <= most


def test_a_threshold_never_comes_from_its_own_summary():
    gold = Hierarchy(("a", "b"), ((0,), (1,)), (1, None))
    topics = [Topic("high", "one", gold), Topic("low", "One", gold), Topic("alone", "two", gold)]
    scores = [np.array([[1, score], [0, 1]]) for score in (0.805, 0.405, 0.605)]
    built = evaluate_builder(Scored(topics, scores, 0.7), "tncf")
    assert built.thresholds == {"high": 0.4, "low": 0.8, "alone": 0.7}
    assert [topic.hierarchy.relations() for topic in built.topics] == [{(0, 1)}, set(), set()]
    assert (built.measures["f1_two"], built.measures["cross_domain_f1_two"]) == (0, 1)


@pytest.mark.parametrize(("threshold", "score", "expected"), [(0.504, 0.502, 0), (0.496, 0.498, 1)])
def test_the_scorers_own_threshold_is_not_rounded(threshold, score, expected):
    topic = Topic("alone", "one", Hierarchy(("a", "b"), ((0,), (1,)), (1, None)))
    scored = Scored([topic], [np.array([[1, score], [0, 1]])], threshold)
    built = evaluate_builder(scored, "tncf")
    assert built.thresholds == {"alone": threshold}
    assert built.measures["own_threshold_f1"] == evaluate_scores(scored)[0]["local_f1"] == expected
