"""What a run builds hierarchies for: gold topics to evaluate on, or the user's own key points."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kpa.data.loading import data_script
from kpa.frame.supplied import read_frame
from kpa.hierarchy.build import build_hierarchy
from kpa.hierarchy.jsonl import Topic, read_topics, write_topics
from kpa.hub.run_files import HIERARCHIES
from kpa.tables.advice import other_file
from kpa.training.kph.arguments import HierarchyArguments
from kpa.training.kph.evaluation import Scored, evaluate_builder, evaluate_scores
from kpa.training.kph.report import plot_precision_recall, table_rows
from kpa.training.reports import write_table

logger = logging.getLogger(__name__)

EVALUATION_FILES = ("results.md", "results.csv", "precision_recall.png")


@dataclass(frozen=True)
class Benchmark:
    """ThinkP, or gold in its format."""

    topics: Sequence[Topic]
    builders: Sequence[str]

    @property
    def key_points(self) -> dict[str, Sequence[str]]:
        return {topic.name: topic.hierarchy.key_points for topic in self.topics}

    def write(self, folder: Path, scores: Sequence[np.ndarray], threshold: float) -> tuple[dict[str, Any], str]:
        """Write the hierarchies, tables and plot. Returns the results, and the text to show."""
        scored = Scored(self.topics, scores, threshold)
        local, counts = evaluate_scores(scored)
        built = {builder: evaluate_builder(scored, builder) for builder in self.builders}
        first, domains = built[self.builders[0]], sorted(set(scored.domains))
        write_topics(folder / HIERARCHIES, first.topics)
        plot_precision_recall(folder / "precision_recall.png", counts, scored.domains)
        rows = table_rows(local, {builder: result.measures for builder, result in built.items()}, domains)
        results = {**first.measures, **local, "tuned_thresholds": first.thresholds}
        return results, write_table(folder, "results", ["measure", *domains, "mean"], rows)


@dataclass(frozen=True)
class OwnList:
    """Key points with no gold. Their file's name, less its suffix, is their topic."""

    name: str
    texts: Sequence[str]
    builder: str

    @property
    def key_points(self) -> dict[str, Sequence[str]]:
        return {self.name: self.texts}

    def write(self, folder: Path, scores: Sequence[np.ndarray], threshold: float) -> tuple[dict[str, Any], str]:
        """Write the hierarchy. Returns the results, and the text to show."""
        hierarchy = build_hierarchy(self.texts, scores=scores[0], threshold=threshold, builder=self.builder)
        write_topics(folder / HIERARCHIES, [Topic(self.name, self.name, hierarchy)])
        return {"key_points": len(self.texts), "relations": len(hierarchy.relations())}, f"{hierarchy}\n"


def load_target(task: HierarchyArguments) -> Benchmark | OwnList:
    """The one that the flags ask for."""
    if task.key_points_file:
        if task.builder[1:] or task.data_dir:
            logger.warning("With --key_points_file, only the first --builder is used, and no --data_dir.")
        with other_file(task.key_points_file):
            texts = [point.text for point in read_frame(task.key_points_file).key_points]
        return OwnList(Path(task.key_points_file).stem, texts, task.builder[0])
    return Benchmark(read_topics(data_script("thinkp").SOURCE.folder(task.data_dir) / "ThinkP.jsonl"), task.builder)
