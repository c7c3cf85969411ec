"""F1 over the related pairs of key point hierarchies, as an `evaluate` module."""

import datasets
import evaluate
import numpy as np

from kpa.errors import KpaError
from kpa.evaluation import row_metric
from kpa.evaluation.relations import by_domain, f1, precision, recall, relation_counts
from kpa.evaluation.row_metric import Row
from kpa.hierarchy.forest import Hierarchy

DESCRIPTION = "The measure of ThinkP: F1 over related pairs, pooled within a domain, then averaged."

INPUTS = """
Args:
    predictions: for each summary its `kps`, its `clusters` (lists of indexes into `kps`) and its
        `relations` ((general, specific) pairs of indexes into `clusters`). Other fields are ignored.
    references: the same fields and `domain`, for the same summaries in the same order.
Returns:
    f1, precision and recall: the means over domains, and each domain's own, such as f1_hotel.
"""

CITATION = """@inproceedings{cattan-etal-2023-key,
  title = {From Key Points to Key Point Hierarchy: Structured and Expressive Opinion Summarization},
  author = {Cattan, Arie and Eden, Lilach and Kantor, Yoav and Bar-Haim, Roy},
  booktitle = {Proceedings of the 61st Annual Meeting of the Association for Computational Linguistics},
  pages = {912--928},
  year = {2023}
}"""


class KphF1(row_metric.RowMetric):
    def _info(self) -> evaluate.MetricInfo:
        text, indexes = datasets.Value("string"), datasets.List(datasets.List(datasets.Value("int64")))
        hierarchy = {"kps": datasets.List(text), "clusters": indexes, "relations": indexes}
        features = {"predictions": hierarchy, "references": {**hierarchy, "domain": text}}
        return evaluate.MetricInfo(
            description=DESCRIPTION,
            citation=CITATION,
            inputs_description=INPUTS,
            features=datasets.Features(features),
        )

    def _compute(self, predictions: list[Row], references: list[Row]) -> dict[str, float]:
        if not references:
            raise KpaError("There is nothing to measure. Give at least one prediction and its reference.")
        counts = []
        for number, (predicted, gold) in enumerate(zip(predictions, references, strict=True)):
            if predicted["kps"] != gold["kps"]:
                raise KpaError(f"Prediction {number} must list its reference's key points, in their order.")
            counts.append(relation_counts(_related(predicted), _related(gold)))
        domains = [gold["domain"] for gold in references]
        results: dict[str, float] = {}
        for measure in f1, precision, recall:
            results |= by_domain(measure.__name__, measure, np.array(counts), domains)
        return results


def _related(row: Row) -> np.ndarray:
    return Hierarchy.from_edges(row["kps"], row["clusters"], row["relations"]).forest.related()
