from kpa.data.perspectrum_groups import group_of_claim


def test_other_clusters_are_noes_unless_they_share_a_stance_and_a_word_beyond_the_claim():
    clusters = [
        {"stance": 1, "wordings": ["Trams are good for the economy", "Trams pay off"]},
        {"stance": 1, "wordings": ["Economic growth"]},
        {"stance": 1, "wordings": ["Trams are quiet"]},
        {"stance": -1, "wordings": ["They harm the economy"]},
    ]
    group = group_of_claim({"id": 1, "claim": "Build trams", "clusters": clusters})
    assert group.topic == "Build trams"
    assert list(group.arguments.values()) == ["Trams are good for the economy"]
    assert next(iter(group.key_points.values())) == "Trams pay off"
    assert group.labels.tolist() == [[1, -1, 0, 0]]
