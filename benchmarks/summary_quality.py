"""Key point coverage and grouping on ArgKP, every method asked for as many groups as the experts wrote.

pip install bertopic
python -m benchmarks.summary_quality --split test
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np

import kpa
from benchmarks.peers import Grouping, bertopic, k_means
from kpa.data.groups import Group, groups_of_pairs
from kpa.evaluation.summary_quality import UNMATCHED, coverage, grouping


def ours(group: Group, **options: Any) -> Grouping:
    arguments = list(group.arguments.values())
    # A group has one stance.
    summary = kpa.summarize(arguments, max_key_points=len(group.key_points), sides="never", progress=False, **options)
    assigned = np.full(len(arguments), UNMATCHED)
    for match in sorted(summary.matches, key=lambda match: match.score):
        assigned[match.row] = match.key_point_id
    return np.array([point.source_row for point in summary.key_points], int), assigned


METHODS: dict[str, Callable[[Group], Grouping]] = {
    "kpa": ours,
    "kpa-with-topic": lambda group: ours(group, topic=group.topic),
    "kpa-accurate-with-topic": lambda group: ours(group, topic=group.topic, model="accurate"),
    "k-means": lambda group: k_means(list(group.arguments.values()), len(group.key_points)),
    "bertopic": lambda group: bertopic(list(group.arguments.values()), len(group.key_points)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="validation", choices=["train", "validation", "test"])
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    arguments = parser.parse_args()
    groups = groups_of_pairs(kpa.load_dataset("argkp")[arguments.split].to_list())
    print("| method | coverage | grouping |\n|---|---|---|")
    for name in arguments.methods:
        results = [(group.labels, *METHODS[name](group)) for group in groups]
        figures = [(coverage(labels, sources), grouping(labels, assigned)) for labels, sources, assigned in results]
        print("| {} | {:.3f} | {:.3f} |".format(name, *np.mean(figures, axis=0)), flush=True)
