from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from kpa.frame.records import POINT, THEME, KeyPoint
from kpa.pipeline.evidence import Evidence
from kpa.pipeline.pruning import MOST_ROOTS, idle_themes, repeats, with_few_roots

FIRST = MOST_ROOTS  # the id of the first root too many


def counted(*nodes, share=0.1, focus=1.2, akin=()):
    """Each node is its kind, its parent and its own rows. `akin` has two ids and their cosine, for any pairs."""
    points = [
        KeyPoint(id, f"text {id}", parent_id=parent, kind=kind, source_row=0)
        for id, (kind, parent, _) in enumerate(nodes)
    ]
    cosines = np.eye(len(nodes))
    for first, second, cosine in akin:
        cosines[first, second] = cosines[second, first] = cosine
    return points, Evidence([set(rows) for *_, rows in nodes], [share] * len(nodes), [focus] * len(nodes), cosines)


def test_the_evidence_says_how_close_together_sentences_lie():
    embeddings = np.array([[1, 0], [1, 0], [-1, 0], [-1, 0]], np.float32)
    corpus = SimpleNamespace(embeddings=embeddings, texts="abcd", rows=[{0}, {1, 2}, {3}, {4}])
    scores = np.array([[0.9, 0.7, 0.1, 0], [0.6, 0, 0.6, 0], [0, 0, 0, 0.5], [0, 0, 0, 0]])
    evidence = Evidence.of(corpus, scores, 0.5)
    assert evidence.matched == [{0, 1, 2}, {0, 3}, {4}, set()]
    assert evidence.shares.tolist() == [0.5, 0.5, 0.25, 0]
    assert evidence.focus[:3] == pytest.approx([0.8 + 1, 0.6 - 1, 0.5])
    assert evidence.akin[0].tolist() == [1, 0, -1, 0]


def test_a_theme_is_idle_if_its_only_child_says_it_all_or_it_is_the_subject_of_the_whole_file():
    theme = THEME, None, range(10)
    assert idle_themes(*counted(theme, (POINT, 0, range(9)))) == {0}
    assert not idle_themes(*counted(theme, (POINT, 0, range(5))))
    assert not idle_themes(*counted(theme, (POINT, 0, range(9)), (POINT, 0, [9])))
    assert idle_themes(*counted(theme, share=0.6)) == {0}


def test_a_theme_is_idle_if_a_point_beside_it_says_it_all():
    assert idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(1, 20)))) == {0}
    assert not idle_themes(*counted((THEME, None, range(10)), (POINT, None, range(5, 20))))


def test_a_vague_theme_stays_only_as_the_heading_of_points_that_explain_it():
    theme = THEME, None, range(20)
    assert idle_themes(*counted(theme, (POINT, 0, range(4)), focus=0.8)) == {0}
    assert not idle_themes(*counted(theme, (POINT, 0, range(6)), focus=0.8))


def test_a_point_repeats_an_earlier_one_that_counts_the_same_comments():
    points, evidence = counted(*((POINT, None, rows) for rows in (range(20), range(10), range(2, 21), range(1, 22))))
    assert repeats(points, evidence.matched) == {2: 0, 3: 0}


@pytest.mark.parametrize(
    ("sides", "found"),
    [(("negative", None), {1: 0}), ((None, "negative"), {1: 0}), (("negative", "positive"), {})],
)
def test_only_another_side_keeps_two_points_with_the_same_comments_apart(sides, found):
    points, evidence = counted((POINT, None, range(8)), (POINT, None, range(8)))
    sided = [replace(point, side=side) for point, side in zip(points, sides, strict=True)]
    assert repeats(sided, evidence.matched) == found


def placed(*small, akin, size=50):
    """The parents of those `small` ones that stay, and of any that moved, beside a theme and a full set of roots."""
    large = [(THEME, None, range(size + 1)), *[(POINT, None, range(100, 100 + size))] * (MOST_ROOTS - 1)]
    staying = with_few_roots(*counted(*large, *small, akin=akin), 1000)
    return {point.id: point.parent_id for point in staying if point.id >= FIRST or point.parent_id is not None}


def test_a_root_too_many_joins_a_theme_that_is_akin_or_goes_unless_one_in_fifty_raises_it():
    notable, kin, stray = ((POINT, None, rows) for rows in (range(200, 220), range(300, 310), range(400, 410)))
    akin = [(FIRST + 1, 0, 0.6), (FIRST + 2, 1, 0.6)]
    assert placed(notable, kin, stray, (POINT, FIRST + 2, [55]), akin=akin) == {FIRST: None, FIRST + 1: 0}


def test_two_small_themes_that_are_akin_stay_together_where_each_alone_would_go():
    small = (THEME, None, range(200, 212)), (THEME, None, range(300, 311))
    assert placed(*small, akin=[]) == {}
    assert placed(*small, akin=[(FIRST, FIRST + 1, 0.6)]) == {FIRST: None, FIRST + 1: FIRST}


def test_the_larger_a_root_is_the_more_akin_it_must_be_to_make_room():
    stray, akin = (POINT, None, range(300, 310)), [(1, 0, 0.68)]
    assert placed(stray, akin=akin, size=30) == {1: 0, FIRST: None}
    assert placed(stray, akin=akin, size=50) == {}


def test_a_root_on_the_same_subject_goes_under_the_theme_though_there_is_room():
    assert placed(akin=[(1, 0, 0.9), (2, 0, 0.8)]) == {1: 0}
