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
THIRDS = 3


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

    def by_default(self) -> tuple[kpa.Summary, float]:
        """Its summary with the default settings and any question, and that summary's recovery."""
        summary = kpa.summarize(self.table, question="asked" if self.table["asked"][0] else None, progress=False)
        return summary, recovery(as_marks(subtree_rows(summary), len(self.marks)), self.marks)

    def counted(self, **options: Any) -> tuple[float, float, float]:
        return agreement(self.summarised(key_points=self.labels, flat=True, **options), self.marks)

    def recovered(self, **options: Any) -> tuple[float, int, float]:
        """Recovery, the nodes, and the share of answers that they match."""
        nodes = self.summarised(question="asked", **options)
        return recovery(nodes, self.marks), nodes.shape[1], nodes.any(axis=1).mean()

    def extended(self, third: int, **options: Any) -> tuple[float, int]:
        """With every third code left out of the frame: their recovery by the key points added, and the number added."""
        kept = [label for place, label in enumerate(self.labels) if place % THIRDS != third]
        added = self.summarised(key_points=kept, extend=True, flat=True, question="asked", **options)[:, len(kept) :]
        return recovery(added, self.marks[:, third::THIRDS]), added.shape[1]


def print_extended(surveys: list[Survey], **options: Any) -> None:
    extended = [survey.extended(third, **options) for survey in surveys for third in range(THIRDS)]
    print("extending two thirds of it: recovery {:.3f} by {:.1f} new nodes".format(*np.mean(extended, axis=0)))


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
    print_extended(surveys, model=arguments.model)
