from kpa.data.written_groups import group_of_subject, groups_of_motion, written_groups
from kpa.data.written_trees import read_written_trees


def test_a_written_sentence_matches_its_key_point_and_those_above(tmp_path):
    lines = [
        "# inn",
        "## negative",
        "- Bad room | Poor room",
        "  - Dirty room",
        "    > dust",
        "    ! Spotless",
    ]
    (tmp_path / "inn.txt").write_text("\n".join([*lines, "## positive", "- Clean room"]))
    group = group_of_subject(*read_written_trees(tmp_path))
    labels = dict(zip(group.arguments.values(), group.labels.tolist(), strict=True))
    assert list(group.key_points.values()) == ["Bad room", "Dirty room", "Clean room"]
    assert (labels["dust"], labels["Spotless"]) == ([1, 1, 0], [0, 0, -1])
    assert (labels["Poor room"], labels["Clean room"]) == ([1, -1, 0], [0, 0, 1])


def test_a_motion_gives_a_group_for_each_stance_and_an_argument_may_make_two_points(tmp_path):
    lines = ["# Ban cars", "## pro", "- Noise", "  > loud and dirty", "- Fumes", "  > loud and dirty", "- Crashes"]
    (tmp_path / "cars.txt").write_text("\n".join([*lines, "## con", "- Freedom"]))
    pro, con = groups_of_motion(*read_written_trees(tmp_path))
    assert (pro.topic, pro.stance, con.stance, list(con.key_points.values())) == ("Ban cars", 1, -1, ["Freedom"])
    assert dict(zip(pro.arguments.values(), pro.labels.tolist(), strict=True))["loud and dirty"] == [1, 1, 0]


def test_every_shipped_key_point_has_a_match_and_a_non_match():
    for group in written_groups():
        assert (group.labels == 1).any(axis=0).all(), group.key_points
        assert (group.labels == 0).any(axis=0).all(), group.key_points
