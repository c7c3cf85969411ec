import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kpa.errors import KpaError
from kpa.hierarchy.build import build_hierarchy
from kpa.hierarchy.builders import BUILDERS
from kpa.hierarchy.forest import Forest, Hierarchy
from tests.hierarchy import slow

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
each_builder = pytest.mark.parametrize("builder", BUILDERS)
# Few distinct values, so that ties are everywhere.
levels = st.sampled_from([0, 0.25, 0.5, 0.75, 1])
tied_scores = st.integers(1, 9).flatmap(lambda n: arrays(float, (n, n), elements=levels, fill=st.nothing()))


def matrix(size, scores):
    filled = np.zeros((size, size))
    for pair, score in scores.items():
        filled[pair] = score
    return filled


@each_builder
@quick
@given(tied_scores, levels)
def test_a_builder_always_returns_a_forest(builder, scores, threshold):
    forest = BUILDERS[builder](scores, threshold)
    assert sorted(index for cluster in forest.clusters for index in cluster) == list(range(len(scores)))
    assert len(str(Hierarchy(("text",) * len(scores), *forest)).splitlines()) == len(forest.clusters)


@each_builder
@quick
@given(tied_scores, levels, st.data())
def test_the_order_of_the_key_points_makes_no_difference(builder, scores, threshold, data):
    texts = data.draw(st.lists(st.sampled_from("abcdefghijkl"), min_size=len(scores), max_size=len(scores)))
    order = data.draw(st.permutations(range(len(scores))))
    first = build_hierarchy(texts, scores=scores, threshold=threshold, builder=builder)
    second = build_hierarchy(
        [texts[i] for i in order], scores=scores[np.ix_(order, order)], threshold=threshold, builder=builder
    )
    assert {(order[i], order[j]) for i, j in second.relations()} == first.relations()


@pytest.mark.parametrize("builder", ["reduced_forest", "tncf", "greedy_gs"])
def test_scores_that_describe_a_forest_give_that_forest(builder):
    for forest in slow.every_forest(4):
        scores = matrix(4, dict.fromkeys(slow.relations(forest), 0.9))
        found = slow.as_dict(BUILDERS[builder](scores, 0.5))
        # Greedy GS never adopts, so it may hang a key point too high; it still adds no false pair.
        assert slow.relations(found) <= slow.relations(forest) if builder == "greedy_gs" else found == forest


@pytest.mark.parametrize("seed", range(30))
def test_tncf_equals_its_slow_version(seed):
    random = np.random.default_rng(seed)
    scores, threshold = random.random((8, 8)), random.uniform(0.3, 0.7)
    assert slow.as_dict(BUILDERS["tncf"](scores, threshold)) == slow.tncf(scores, threshold)


def test_tncf_nearly_always_finds_the_best_of_all_forests():
    forests, optimal = slow.every_forest(4), 0
    assert len(forests) == 243  # the sum over k of Stirling(4, k) partitions times (k + 1) ** (k - 1) forests
    for scores in np.random.default_rng(0).random((50, 4, 4)):
        best = max(slow.objective(forest, scores, 0.5) for forest in forests)
        optimal += np.isclose(slow.objective(slow.as_dict(BUILDERS["tncf"](scores, 0.5)), scores, 0.5), best)
    assert optimal >= 45


@pytest.mark.parametrize("seed", range(10))
def test_greedy_gs_equals_its_slow_version(seed):
    scores = np.random.default_rng(seed).random((9, 9))
    found = slow.as_dict(BUILDERS["greedy_gs"](scores, 0.55))
    assert found == slow.greedy_gs(list(found), scores, 0.55)


def test_the_reduced_forest_prefers_the_larger_parent_then_the_higher_score():
    scores = matrix(4, {(0, 1): 0.9, (0, 2): 0.6, (2, 3): 0.6, (3, 2): 0.6})
    assert BUILDERS["reduced_forest"](scores, 0.5) == Forest(((0,), (1,), (2, 3)), (2, None, None))
    scores = matrix(3, {(0, 1): 0.6, (0, 2): 0.9})
    assert BUILDERS["reduced_forest"](scores, 0.5).parents == (2, None, None)


def test_greedy_takes_the_best_edges_that_close_no_cycle():
    scores = matrix(3, {(0, 1): 0.9, (1, 2): 0.8, (2, 0): 0.7, (0, 2): 0.4})
    assert BUILDERS["greedy"](scores, 0.5).parents == (1, 2, None)


def test_greedy_merges_only_key_points_that_support_each_other():
    scores = matrix(3, {(0, 1): 0.9, (1, 0): 0.6, (2, 0): 1, (2, 1): 1, (0, 2): 0.4})
    assert BUILDERS["greedy"](scores, 0.5) == Forest(((0, 1), (2,)), (None, 0))


def test_building_from_scores_imports_no_torch_and_numba_only_for_tncf():
    code = (
        "import sys, kpa; kpa.build_hierarchy(['a', 'b'], scores=[[1, 1], [0, 1]], builder='reduced_forest');"
        "assert not {'torch', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_tncf_runs_where_numba_has_nowhere_to_cache():
    program = """
import tempfile, kpa, numba
def refuse(*_, **__):
    raise PermissionError("Read-only file system")
tempfile.TemporaryFile = refuse  # how numba tries a folder; permissions would not stop root
print(kpa.build_hierarchy(["a", "b"], scores=[[1, 0.9], [0, 1]]).relations())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "{(0, 1)}\n"


def test_a_list_of_builders_is_refused():
    with pytest.raises(KpaError, match="no builder"):
        build_hierarchy(["a", "b"], scores=np.eye(2), builder=["tncf"])
