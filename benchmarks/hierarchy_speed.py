"""How fast hierarchies are built and scored: `python benchmarks/hierarchy_speed.py`.

Times are of a warm process: TNCF is compiled, and the scorer is loaded.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy import sparse

from kpa.data.loading import data_script
from kpa.errors import exit_on_error
from kpa.hierarchy.build import build_hierarchy
from kpa.hierarchy.builders import BUILDERS
from kpa.hierarchy.jsonl import read_topics
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.hierarchy.scorers.stored import read_scores
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.training.kph.evaluation import Scored, evaluate_builder


@contextmanager
def timed(title: str) -> Iterator[None]:
    """Processor time adds up all cores, and unlike the clock it leaves out waiting for other programs."""
    clock, processor = time.perf_counter(), time.process_time()
    yield
    print(f"| {title} | {time.perf_counter() - clock:.2f} | {time.process_time() - processor:.2f} |")


def noisy_tree(size: int) -> np.ndarray:
    """Scores for a random tree, with enough noise that every builder has conflicts to settle."""
    random = np.random.default_rng(0)
    under = np.eye(size, dtype=bool)
    for node in range(1, size):
        under[node] |= under[random.integers(node)]
    return np.clip(random.normal(np.where(under, 0.7, 0.15), 0.15), 0, 1)


def published_scores() -> Scored:
    folder = data_script("thinkp").SOURCE.folder()
    topics = read_topics(folder / "ThinkP.jsonl")
    texts = {topic.name: topic.hierarchy.key_points for topic in topics}
    return Scored(topics, read_scores(folder / "all_pairwise_scores.csv", ["NLI_BinInc_WL"], texts)[0], 0.5)


def main() -> None:
    scored, scorer = published_scores(), load_text_scorer()
    for builder in BUILDERS:
        build_hierarchy(["a", "b"], scores=np.eye(2), builder=builder)
    print("| task | clock, s | processor, s |\n|---|---|---|")
    with timed("table 4: 12 summaries, 101 thresholds, 4 builders"):
        for builder in BUILDERS:
            evaluate_builder(scored, builder)
    scores = noisy_tree(500)
    for builder in BUILDERS:
        with timed(f"one forest over 500 key points, {builder}"):
            build_hierarchy(map(str, range(len(scores))), scores=scores, builder=builder)
    matches = sparse.csr_array(sparse.random_array((100, 200_000), density=0.02, rng=0))
    with timed("all five inclusion scorers, 100 key points and 200,000 sentences"):
        for score in INCLUSION_SCORERS.values():
            score(matches)
    fifty = next(texts for topic in scored.topics if len(texts := topic.hierarchy.key_points) == 50)
    with timed(f"the default scorer on 50 key points, in {scorer.entailment.precision}"):
        scorer(fifty)


if __name__ == "__main__":
    with exit_on_error():
        main()
