"""The table and the plot of an evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from kpa.evaluation.relations import auc, pool_by_domain, precision_recall_curve
from kpa.tables.writing import write_csv

Row = tuple[str, list[float]]


def table_rows(
    local: Mapping[str, float], built: Mapping[str, Mapping[str, float]], domains: Sequence[str]
) -> list[Row]:
    """The paper's tables 3 and 4 for one scorer: each row has a figure for each domain, then their mean."""

    def row(title: str, measures: Mapping[str, float], name: str) -> Row:
        return title, [*(measures[f"{name}_{domain.lower()}"] for domain in domains), measures[name]]

    rows = [row("AUC", local, "auc"), row("F1, no forest", local, "local_f1")]
    rows += [row(f"F1, {builder}", measures, "f1") for builder, measures in built.items()]
    for name, title in ("cross_domain_f1", "other domains'"), ("own_threshold_f1", "scorer's own"):
        rows += [row(f"F1, {builder}, {title} threshold", measures, name) for builder, measures in built.items()]
    return rows


def write_table(folder: Path, rows: Sequence[Row], domains: Sequence[str]) -> str:
    """Write `results.csv` and `results.md`, and return the Markdown."""
    header = ["measure", *domains, "mean"]
    write_csv(folder / "results.csv", header, ([title, *figures] for title, figures in rows))
    rounded = ([title, *(f"{figure:.3f}" for figure in figures)] for title, figures in rows)
    markdown = "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rounded))
    (folder / "results.md").write_text(markdown, encoding="utf-8")
    return markdown


def plot_precision_recall(file: Path, counts: np.ndarray, domains: Sequence[str]) -> None:
    """One curve for each domain, from the counts of each topic at each threshold."""
    figure = Figure(figsize=(5, 4), layout="constrained")
    axes = figure.subplots()
    for domain, pooled in pool_by_domain(counts, domains).items():
        recalls, precisions = precision_recall_curve(pooled)
        axes.plot(recalls[recalls > 0], precisions[recalls > 0], label=f"{domain} (AUC {auc(pooled):.3f})")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02), title="Pairs, with no forest")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(file, dpi=120)
