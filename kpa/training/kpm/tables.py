"""The tables of a model selection, as Markdown and CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev

from kpa.training.reports import write_table

_MEASURES = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "f1": "F1"}
# Each table's columns: a figure's name in all_results.json, without its split, and its heading.
_TABLES = {
    "": {
        "loss": "loss",
        "map_labelled": "mAP, labelled pairs",
        "map_strict": "strict",
        "map_relaxed": "relaxed",
        "map_avg": "mean",
        "map_avg_sd": "sd of mean",
        "map_strict_earlier": "strict, earlier variant",
        "map_relaxed_earlier": "relaxed, earlier variant",
        "pair_ap": "pair AP",
        "train_runtime": "training seconds",
    },
    "_classification": {
        f"{name}_{decision}": f"{heading} at {at}"
        for decision, at in (("at_half", "0.5"), ("threshold", "learned threshold"))
        for name, heading in _MEASURES.items()
    },
}


@dataclass(frozen=True)
class Row:
    """`prefix` picks the split out of `results`."""

    name: str
    results: Mapping[str, float]
    prefix: str

    def figure(self, name: str) -> float | None:
        return self.results.get(name if name == "train_runtime" else f"{self.prefix}_{name}")


def mean_of(runs: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Each figure's mean over runs and, where there are several, its standard deviation as `NAME_sd`."""
    figures = {name: [run[name] for run in runs] for name in runs[0] if all(name in run for run in runs)}
    spreads = {f"{name}_sd": stdev(values) for name, values in figures.items() if len(values) > 1}
    return {name: mean(values) for name, values in figures.items()} | spreads


def write_tables(rows: Sequence[Row], folder: Path, name: str) -> None:
    for suffix, columns in _TABLES.items():
        shown = [figure for figure in columns if any(row.figure(figure) is not None for row in rows)]
        header = ["name", *(columns[figure] for figure in shown)]
        figures = [(row.name, [row.figure(figure) for figure in shown]) for row in rows]
        write_table(folder, name + suffix, header, figures)
