"""Summaries of model-written reviews and survey answers that no model was trained on, and how fit their trees are.

python -m benchmarks.headings
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.pointed_questions import Survey
from kpa.data.frame_files import data_files
from kpa.data.labelled_parents import LabelledParents, labelled_parents
from kpa.data.wordings import labelled_headings
from kpa.extraction.editor import SUBJECT
from kpa.frame.records import THEME, KeyPoint


def verdicts_on_parents(key_points: Sequence[KeyPoint], labelled: LabelledParents) -> Iterator[bool | None]:
    """Whether each one's parent is labelled right. None where either of the two has no label."""
    known = {one.text.lower(): place for place, one in enumerate(labelled.key_points)}
    places = [known.get(point.text.lower()) for point in key_points]
    for child, parent in ((places[one.id], places[one.parent_id]) for one in key_points if one.parent_id is not None):
        yield None if child is None or parent is None else parent in labelled.key_points[child].parents


if __name__ == "__main__":
    labels = {source.name: source.phrases for source in labelled_headings("test")}
    trees = {Path(own.source).name: own for own in labelled_parents("test")}
    recovered, themes, parents = [], Counter[str](), Counter[bool | None]()
    for file in data_files("written_comments", "test"):
        summary, recovery = Survey.read(file).by_default()
        recovered.append(recovery)
        themes.update(labels[file.stem].get(one.text.lower(), "") for one in summary.key_points if one.kind == THEME)
        parents.update(verdicts_on_parents(summary.key_points, trees[file.stem]))
    print(f"recovery {np.mean(recovered):.3f}")
    print(f"Of {themes.total()} themes, {themes[SUBJECT]} are labelled fit, and {themes['']} have no label")
    print(f"Of {parents.total()} parents, {parents[True]} are labelled right, and {parents[None]} have no label")
