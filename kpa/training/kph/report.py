"""The table and the plot of an evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from kpa.evaluation.relations import auc, pool_by_domain, precision_recall_curve
from kpa.training.reports import NamedFigures, precision_recall_axes


def table_rows(
    local: Mapping[str, float], built: Mapping[str, Mapping[str, float]], domains: Sequence[str]
) -> list[NamedFigures]:
    """The paper's tables 3 and 4 for one scorer: each row has a figure for each domain, then their mean."""

    def row(title: str, measures: Mapping[str, float], name: str) -> NamedFigures:
        return title, [*(measures[f"{name}_{domain.lower()}"] for domain in domains), measures[name]]

    rows = [row("AUC", local, "auc"), row("F1, no forest", local, "local_f1")]
    rows += [row(f"F1, {builder}", measures, "f1") for builder, measures in built.items()]
    for name, title in ("cross_domain_f1", "other domains'"), ("own_threshold_f1", "scorer's own"):
        if name != "cross_domain_f1" or len(domains) > 1:
            rows += [row(f"F1, {builder}, {title} threshold", measures, name) for builder, measures in built.items()]
    return rows


def plot_precision_recall(file: Path, counts: np.ndarray, domains: Sequence[str]) -> None:
    """One curve for each domain, from the counts of each topic at each threshold."""
    with precision_recall_axes(file, "Pairs, with no forest") as axes:
        for domain, pooled in pool_by_domain(counts, domains).items():
            recalls, precisions = precision_recall_curve(pooled)
            axes.plot(recalls[recalls > 0], precisions[recalls > 0], label=f"{domain} (AUC {auc(pooled):.3f})")
        axes.legend()
