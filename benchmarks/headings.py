"""Summaries of model-written reviews and survey answers that no model was trained on, and how fit their themes are.

python -m benchmarks.headings
"""

from collections import Counter

import numpy as np

import kpa
from benchmarks.coded_surveys import as_marks
from benchmarks.pointed_questions import Survey
from kpa.data.frame_files import data_files
from kpa.data.wordings import labelled_headings
from kpa.evaluation.coding import recovery
from kpa.extraction.editor import SUBJECT
from kpa.frame.records import THEME
from kpa.frame.result import subtree_rows

if __name__ == "__main__":
    labels = {source.name: source.labels for source in labelled_headings("test")}
    recovered, themes = [], Counter[str]()
    for file in data_files("written_comments", "test"):
        survey = Survey.read(file)
        summary = kpa.summarize(survey.table, question="asked" if survey.table["asked"][0] else None, progress=False)
        recovered.append(recovery(as_marks(subtree_rows(summary), len(survey.marks)), survey.marks))
        themes.update(labels[file.stem].get(one.text.lower(), "") for one in summary.key_points if one.kind == THEME)
    print(f"recovery {np.mean(recovered):.3f}")
    print(f"Of {themes.total()} themes, {themes[SUBJECT]} are labelled fit, and {themes['']} have no label")
