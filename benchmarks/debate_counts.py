"""How many matches a summary counts on ArgKP's dev topics, against how many the annotators found.

    python -m benchmarks.debate_counts

Each topic and stance is counted against its experts' key points. Undecided pairs are left out on both sides.
"""

import numpy as np

import kpa
from kpa.data.groups import Group, groups_of_pairs
from kpa.frame.result import own_rows


def labels_of_matches(group: Group, topic: str | None) -> list[int]:
    arguments, key_points = list(group.arguments.values()), list(group.key_points.values())
    summary = kpa.summarize(arguments, key_points=key_points, topic=topic, flat=True, progress=False)
    return [group.labels[row, column] for column, rows in enumerate(own_rows(summary)) for row in rows]


if __name__ == "__main__":
    groups = groups_of_pairs(kpa.load_dataset("argkp")["validation"])
    true = sum(int((group.labels == 1).sum()) for group in groups)
    for name, has_topic in (("without the topic", False), ("with the topic", True)):
        labels = np.concatenate([labels_of_matches(group, group.topic if has_topic else None) for group in groups])
        right, wrong = (labels == 1).sum(), (labels == 0).sum()
        print(
            f"{name}: {(right + wrong) / true:.2f} times the true matches "
            f"({len(labels) / true:.2f} with the undecided), "
            f"precision {right / (right + wrong):.2f}, recall {right / true:.2f}"
        )
