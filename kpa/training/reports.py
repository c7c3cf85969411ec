"""The form that the tables and plots of all runs share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kpa.tables.writing import write_csv

NamedFigures = tuple[str, Sequence[float | None]]


def write_table(folder: Path, name: str, header: Sequence[str], rows: Sequence[NamedFigures]) -> str:
    """Write `NAME.csv` and, rounded, `NAME.md`. Returns the Markdown."""
    write_csv(folder / f"{name}.csv", header, ([title, *figures] for title, figures in rows))
    rounded = ([title, *("" if one is None else f"{one:.3f}" for one in figures)] for title, figures in rows)
    markdown = "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rounded))
    (folder / f"{name}.md").write_text(markdown, encoding="utf-8")
    return markdown


@contextmanager
def precision_recall_axes(file: Path, title: str) -> Iterator[Axes]:
    """Axes to draw on, which are saved after the block."""
    figure = Figure(figsize=(5, 4), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02), title=title)
    axes.grid(alpha=0.3)
    yield axes
    figure.savefig(file, dpi=120)
