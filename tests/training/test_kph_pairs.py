from kpa.data.written_trees import read_written_trees
from kpa.training.kph.pairs import Pair
from kpa.training.kph.weak_labels import downsample
from kpa.training.kph.written_pairs import side_hierarchies, split_subjects, written_pairs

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
    assert list(map(str, side_hierarchies(subjects[0]))) == [
        "- Poor food | Bad food\n  - Cold fries\n  - Stale bread",
        "- Kind staff",
    ]


def test_held_out_subjects_are_not_trained_on():
    subjects = read_written_trees()
    trained, held_out = ({subject.name for subject in part} for part in split_subjects(subjects))
    assert held_out and trained == {subject.name for subject in subjects} - held_out


def test_downsampling_keeps_every_positive_and_so_many_negatives_for_each():
    pairs = [Pair(str(number), "general", number < 2) for number in range(40)]
    kept = downsample(pairs, 5, seed=0)
    assert len(set(kept)) == 12 and set(pairs[:2]) <= set(kept)
    assert set(downsample(pairs[:4], 5, seed=0)) == set(pairs[:4])
