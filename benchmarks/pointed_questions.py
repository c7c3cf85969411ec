"""Small surveys whose terse answers take the question for granted: the model-written ones in `replies/`.

    python -m benchmarks.pointed_questions --split test

A survey has one question, or several that share a codebook. No model was trained on them. `dev-translated` has
dev in eight other languages, translated by a model.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import kpa
from benchmarks.coded_surveys import agreement, as_marks
from kpa.evaluation.coding import Marks, recovery
from kpa.frame.result import subtree_rows

FOLDER = Path(__file__).with_name("replies")


@dataclass(frozen=True)
class Survey:
    table: dict[str, list[str]]
    labels: list[str]
    marks: Marks

    @classmethod
    def read(cls, file: Path) -> "Survey":
        survey = json.loads(file.read_bytes())
        rows = [(asked, *coded) for asked, own in survey["questions"].items() for coded in own.items()]
        questions, answers, given = map(list, zip(*rows, strict=True))
        marks = np.array([[code in own.split() for code in survey["codes"]] for own in given])
        return cls({"comment": answers, "asked": questions}, list(survey["codes"].values()), marks)

    def summarised(self, **options: Any) -> Marks:
        return as_marks(subtree_rows(kpa.summarize(self.table, progress=False, **options)), len(self.marks))

    def counted(self, **options: Any) -> tuple[float, float, float]:
        return agreement(self.summarised(key_points=self.labels, flat=True, **options), self.marks)

    def recovered(self, **options: Any) -> tuple[float, int, float]:
        """Recovery, the nodes, and the share of answers that they match."""
        nodes = self.summarised(question="asked", **options)
        return recovery(nodes, self.marks), nodes.shape[1], nodes.any(axis=1).mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test", "dev-translated"])
    parser.add_argument("--model", help="by default, the one that a summary chooses")
    arguments = parser.parse_args()
    surveys = [Survey.read(file) for file in sorted((FOLDER / arguments.split).glob("*.json"))]
    for title, question in ("with the question", "asked"), ("without it", None):
        means = np.mean([survey.counted(question=question, model=arguments.model) for survey in surveys], axis=0)
        print("counted {}: {:.3f} / {:.2f} / {:.2f}".format(title, *means), flush=True)
    means = np.mean([survey.recovered(model=arguments.model) for survey in surveys], axis=0)
    print("without the frame: recovery {:.3f} by {:.0f} nodes, which match {:.0%}".format(*means))
