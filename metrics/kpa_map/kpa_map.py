"""Mean average precision for key point matching, as an `evaluate` module."""

import datasets
import evaluate

from kpa.evaluation import row_metric
from kpa.evaluation.mean_average_precision import best_matches, mean_average_precision
from kpa.evaluation.row_metric import Row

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


class KpaMap(row_metric.RowMetric):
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

    def _compute(self, predictions: list[Row], references: list[Row], variant: str = "current") -> dict[str, float]:
        return mean_average_precision(best_matches(predictions, references), variant)
