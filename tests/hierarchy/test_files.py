import json

import numpy as np
import pytest

from kpa import KpaError
from kpa.hierarchy.jsonl import read_topics, write_topics
from kpa.hierarchy.scorers.stored import read_scores, write_scores

RECORD = {
    "topic": "t",
    "domain": "d",
    "kps": ["a", "b", "é"],
    "clusters": [[0], [1], [2]],
    "relations": [[0, 1]],
}
HEADER = "topic,specific_idx,general_idx,score\n"


def test_relations_in_a_file_go_from_general_to_specific_and_are_written_back_so(tmp_path):
    file = tmp_path / "gold.jsonl"
    file.write_text(json.dumps({**RECORD, "other": 1}) + "\n\n")
    (topic,) = read_topics(file)
    assert topic.hierarchy.relations() == {(1, 0)}
    write_topics(file, [topic])
    assert json.loads(file.read_bytes()) == RECORD


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"relations": [[0, 1], [1, 0]]}, "cycle"),
        ({"relations": [[1, 1]]}, "cycle"),
        ({"relations": [[0, 2], [1, 2]]}, "two parents, 0 and 1"),
        ({"relations": [[0, 3]]}, "not a pair of indexes"),
        ({"clusters": [[0, 1], [1, 2]]}, "exactly one cluster"),
        ({"kps": None}, "'kps' must be a list of str"),
        ({"topic": "t"}, "comes twice"),
    ],
)
def test_gold_that_is_no_forest_is_refused_with_its_line(tmp_path, change, message):
    file = tmp_path / "gold.jsonl"
    file.write_text(json.dumps(RECORD) + "\n" + json.dumps({**RECORD, "topic": "u", **change}))
    with pytest.raises(KpaError, match=f"line 2.*{message}"):
        read_topics(file)


@pytest.mark.parametrize("topic", ["007", "=t", "NA"])
def test_scores_come_back_from_their_file_exactly(tmp_path, topic):
    scores = np.random.default_rng(0).random((3, 3))
    np.fill_diagonal(scores, 1)
    write_scores(tmp_path / "scores.csv", {topic: ["=a", "NA", "7"]}, [scores])
    assert np.array_equal(read_scores(tmp_path / "scores.csv", ["score"], {topic: ["=a", "NA", "7"]}), [[scores]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Could not read"),
        ("topic,specific_idx,general_idx,nli\n", "no column 'score'. It has .*nli"),
        (HEADER + "u,0,1,0.5\n", "no scores for the topic 't'. It has 'u'"),
        (HEADER + "t,0,1,0.5\n", "from key point 1 to 0 is missing"),
        (HEADER + "t,0,1,high\nt,1,0,0\n", "from key point 0 to 1 is missing or NaN"),
        (HEADER + "t,0,1,2\nt,1,0,0\n", "outside"),
        (HEADER + "t,0,2,1\n", "from 0 to 1"),
        (HEADER + "t,0,1,1\nt,0,1,0\n", "two rows"),
    ],
)
def test_a_faulty_scores_file_is_refused(tmp_path, content, message):
    (tmp_path / "scores.csv").write_text(content)
    with pytest.raises(KpaError, match=message):
        read_scores(tmp_path / "scores.csv", ["score"], {"t": ["a", "b"]})


def test_scores_serve_reworded_key_points_but_no_others(tmp_path, caplog):
    write_scores(file := tmp_path / "scores.csv", {"t": ["a", "b", "c"]}, [np.eye(3)])
    assert np.array_equal(read_scores(file, ["score"], {"t": ["a", "B", "c"]}), [[np.eye(3)]])
    assert "(1 in all): the scores of 'b' stand for 'B'" in caplog.text
    for others in ["x", "y"], ["x", "y", "z"], ["w", "x", "y", "z"]:
        with pytest.raises(KpaError, match="other key points, such as 'a'"):
            read_scores(file, ["score"], {"t": others})


def test_one_key_point_needs_no_scores(tmp_path):
    write_scores(file := tmp_path / "scores.csv", {"t": ["a"]}, [np.eye(1)])
    assert np.array_equal(read_scores(file, ["score"], {"t": ["a"]}), [[np.eye(1)]])
