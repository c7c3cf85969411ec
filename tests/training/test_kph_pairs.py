import json
from hashlib import sha256
from types import SimpleNamespace

import numpy as np

from kpa.data.labelled_trees import read_labelled_tree
from kpa.data.written_trees import read_written_trees
from kpa.training.kph.labelled_pairs import labelled_pairs
from kpa.training.kph.pairs import Pair
from kpa.training.kph.weak_labels import downsample
from kpa.training.kph.written_pairs import side_trees, split_subjects, written_pairs

TREE = """# cafe
## negative
- Poor food | Bad food
  ! Good food
  - Cold fries
    > The fries came icy.
  - Stale bread
## positive
- Kind staff
"""


def test_written_pairs_are_positive_only_upwards_and_between_equivalents(tmp_path):
    (tmp_path / "cafe.txt").write_text(TREE)
    subjects = read_written_trees(tmp_path)
    pairs = {pair for seed in range(30) for pair in written_pairs(subjects, seed)}
    below = ["Poor food", "Bad food", "Cold fries", "Stale bread", "The fries came icy."]
    upwards = {(text, top) for text in below for top in below[:2] if text != top}
    assert {pair[:2] for pair in pairs if pair.supports} == upwards | {("The fries came icy.", "Cold fries")}
    negatives = {pair[:2] for pair in pairs if not pair.supports}
    assert negatives >= {
        ("Good food", "Poor food"),
        ("Poor food", "Cold fries"),
        ("Cold fries", "Stale bread"),
    }
    assert {pair[:2] for pair in pairs if pair.opposes} == {("Good food", "Poor food"), ("Poor food", "Good food")}
    complaints, praise = side_trees(subjects[0])
    assert named(complaints, complaints.supports) == {pair for pair in upwards if pair[0] != below[-1]}
    assert ("Bad food", "Good food") in named(complaints, complaints.opposes) and praise.key_points == ["Kind staff"]


def test_an_opposite_belongs_under_the_themes_of_its_point(tmp_path):
    (tmp_path / "cafe.txt").write_text("## any\n- Food\n  - Poor food\n    ! Good food\n")
    [tree] = side_trees(*read_written_trees(tmp_path), has_themes=True)
    assert named(tree, tree.supports) == {("Poor food", "Food"), ("Good food", "Food")}


def named(tree, pairs):
    return {(tree.key_points[i], tree.key_points[j]) for i, j in np.argwhere(pairs)}


def test_a_labelled_tree_has_the_relations_that_follow_from_its_marks_and_trains_on_them_all(tmp_path):
    texts = ["Food", "Poor food", "Bad food", "Cold fries", "Good food", "Parking"]
    marks = ["theme", "point <0", "flawed =1", "point <1", "point <0 !1", "theme"]
    stored = {"source": "", "rows": [0, 4], "sha256": sha256("\n".join(texts).encode()).hexdigest()}
    stored["key_points"] = {f"{row}:0:20": mark for row, mark in enumerate(marks)}
    (tmp_path / "list.json").write_text(json.dumps(stored))
    tree = read_labelled_tree(tmp_path / "list.json", lambda _: texts)
    assert np.argwhere(tree.supports).tolist() == [[1, 0], [1, 2], [2, 0], [2, 1], [3, 0], [3, 1], [3, 2], [4, 0]]
    assert np.argwhere(tree.opposes).tolist() == [[1, 4], [2, 4], [4, 1], [4, 2]]
    assert (tree.wordings[2], tree.comments) == ("flawed", texts[:4])

    parking_is_closest = SimpleNamespace(score=lambda *_: np.tile(np.arange(6) / 6, (6, 1)))
    pairs = labelled_pairs([tree], parking_is_closest, seed=0)
    assert {pair[:2] for pair in pairs if pair.supports} == named(tree, tree.supports)
    assert {pair[:2] for pair in pairs if pair.opposes} == named(tree, tree.opposes)
    assert {Pair(text, "Parking", False) for text in texts[:5]} <= set(pairs)


def test_held_out_subjects_are_not_trained_on():
    subjects = read_written_trees()
    trained, held_out = ({subject.name for subject in part} for part in split_subjects(subjects))
    assert held_out and trained == {subject.name for subject in subjects} - held_out


def test_downsampling_keeps_every_positive_and_so_many_negatives_for_each():
    pairs = [Pair(str(number), "general", number < 2) for number in range(40)]
    kept = downsample(pairs, 5, seed=0)
    assert len(set(kept)) == 12 and set(pairs[:2]) <= set(kept)
    assert set(downsample(pairs[:4], 5, seed=0)) == set(pairs[:4])
