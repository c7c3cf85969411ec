"""Opposite wishes, on the model-written surveys in `wishes/`. No model was trained on them.

    python -m benchmarks.opposite_wishes --split test

Codes that share a letter (`a1`, `a2`) are opposite wishes on one subject. Each survey is counted against its codes, and
summarised without them. A point shows a wish if most of its own comments make that wish. A subject is found if a node
has an F1 of 0.5 or more for it.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import kpa
from kpa.frame.records import POINT
from kpa.frame.result import own_rows, subtree_rows
from kpa.frame.tree import subtrees

FOLDER = Path(__file__).with_name("wishes")
LEAST_F1 = 0.5

# Each figure's title, and the count that it is a share of.
FIGURES = {
    "f1": ("mean F1 with the frame", "codes"),
    "opposite": ("matches of a wish that wish the opposite", "matches"),
    "both": ("pairs shown side by side without it", "pairs"),
    "nested": ("one under the other", "pairs"),
    "found": ("subjects found", "subjects"),
}


@dataclass(frozen=True)
class Survey:
    answers: list[str]
    labels: dict[str, str]
    rows: dict[str, set[int]]  # of each code

    @classmethod
    def read(cls, file: Path) -> "Survey":
        survey = json.loads(file.read_text(encoding="utf-8"))
        given = [codes.split() for codes in survey["answers"].values()]
        rows = {code: {row for row, own in enumerate(given) if code in own} for code in survey["codes"]}
        return cls(list(survey["answers"]), survey["codes"], rows)

    @property
    def subjects(self) -> list[list[str]]:
        """Each one's codes."""
        return [[code for code in self.rows if code[0] == letter] for letter in sorted({code[0] for code in self.rows})]

    @property
    def pairs(self) -> list[list[str]]:
        return [codes for codes in self.subjects if len(codes) > 1]


def f1(ours: set[int], theirs: set[int]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def with_frame(survey: Survey, judge: str) -> dict[str, float]:
    labels = list(survey.labels.values())
    summary = kpa.summarize(survey.answers, key_points=labels, flat=True, judge=judge, progress=False)
    ours = dict(zip(survey.labels, own_rows(summary), strict=True))
    both_ways = [*survey.pairs, *(pair[::-1] for pair in survey.pairs)]
    return {
        "codes": len(ours),
        "f1": sum(f1(ours[code], rows) for code, rows in survey.rows.items()),
        "matches": sum(len(ours[code]) for code, _ in both_ways),
        "opposite": sum(len(ours[code] & survey.rows[other]) for code, other in both_ways),
    }


def without_frame(survey: Survey, judge: str) -> dict[str, float]:
    summary = kpa.summarize(survey.answers, judge=judge, progress=False)
    own, below, nodes = own_rows(summary), subtrees(summary.key_points), subtree_rows(summary)
    points = [point.id for point in summary.key_points if point.kind == POINT]
    showing = {
        code: [id for id in points if 2 * len(own[id] & rows) > len(own[id])] for code, rows in survey.rows.items()
    }
    nestings = [
        [one in below[other] or other in below[one] for one in showing[first] for other in showing[second]]
        for first, second in survey.pairs
    ]
    subjects = [set().union(*(survey.rows[code] for code in codes)) for codes in survey.subjects]
    return {
        "pairs": len(nestings),
        "both": sum(bool(pair) and not any(pair) for pair in nestings),
        "nested": sum(map(any, nestings)),
        "subjects": len(subjects),
        "found": sum(any(f1(node, rows) >= LEAST_F1 for node in nodes) for rows in subjects),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=sorted(split.name for split in FOLDER.iterdir()))
    parser.add_argument("--judge", default="auto")
    arguments, total = parser.parse_args(), Counter[str]()
    for survey in map(Survey.read, sorted((FOLDER / arguments.split).glob("*.json"))):
        total.update(with_frame(survey, arguments.judge) | without_frame(survey, arguments.judge))
    for part, (title, whole) in FIGURES.items():
        print(f"{title}: {total[part] / total[whole]:.3f} of {total[whole]:,} {whole}")
