"""Mean average precision for key point matching, as an `evaluate` module."""

from collections.abc import Iterable
from typing import Any

import datasets
import evaluate

from kpa.errors import KpaError
from kpa.evaluation.mean_average_precision import best_matches, mean_average_precision

DESCRIPTION = "The official measure of the 2021 Key Point Analysis shared task: strict and relaxed mAP."

INPUTS = """
Args:
    predictions: for each argument its `arg_id`, `key_point_ids` and `scores`; empty lists for no prediction.
    references: for each argument its `arg_id`, `topic`, `stance`, `key_point_ids` and `labels`
        (1 match, 0 no match, -1 undecided). Other fields are ignored.
    variant: "current" (the default), or "earlier" for the higher figures of the shared task's papers.
Returns:
    map_strict (undecided is no match), map_relaxed (undecided is a match) and map_avg, their mean.
"""

CITATION = """@inproceedings{friedman-etal-2021-overview,
  title = {Overview of the 2021 Key Point Analysis Shared Task},
  author = {Friedman, Roni and others},
  booktitle = {Proceedings of the 8th Workshop on Argument Mining},
  year = {2021}
}"""

Row = dict[str, Any]


class KpaMap(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text, whole = datasets.Value("string"), datasets.Value("int64")
        # float32 would make ties of scores that differ, and int64 would take a label of 0.5 for 0.
        numbers = datasets.List(datasets.Value("float64"))
        argument = {"arg_id": text, "key_point_ids": datasets.List(text)}
        features = {
            "predictions": {**argument, "scores": numbers},
            "references": {**argument, "topic": text, "stance": whole, "labels": numbers},
        }
        return evaluate.MetricInfo(
            description=DESCRIPTION,
            citation=CITATION,
            inputs_description=INPUTS,
            features=datasets.Features(features),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **rows: Any) -> None:
        """Take one row of each side. `evaluate.combine` names them in the plural."""
        sides = {"predictions": prediction, "references": reference, **rows}
        self.add_batch(**{side: [row] for side, row in sides.items()})

    def add_batch(self, *, predictions: Iterable[Row], references: Iterable[Row]) -> None:
        """Take rows as they are, other fields included."""
        super().add_batch(
            predictions=self._declared(predictions, "predictions"),
            references=self._declared(references, "references"),
        )

    def _declared(self, rows: Iterable[Row], side: str) -> list[Row]:
        fields = list(self.features[side])
        try:
            return [{field: row[field] for field in fields} for row in rows]
        except KeyError as error:
            raise KpaError(f"One of the {side} has no {error}. Each needs {fields}.") from None
        except (TypeError, IndexError):
            raise KpaError(f"The {side} are not a list of dicts. Give each as a dict with {fields}.") from None

    def _compute(self, predictions: list[Row], references: list[Row], variant: str = "current") -> dict[str, float]:
        return mean_average_precision(best_matches(predictions, references), variant)
