"""How far summaries recover the codes of model-written reviews and survey answers in other languages.

python -m benchmarks.foreign_comments
"""

import numpy as np

import kpa
from benchmarks.coded_surveys import as_marks
from benchmarks.pointed_questions import Survey
from kpa.data.frame_files import data_files
from kpa.evaluation.coding import recovery
from kpa.frame.result import subtree_rows

if __name__ == "__main__":
    recovered = []
    for file in data_files("foreign_comments", "test"):
        survey = Survey.read(file)
        summary = kpa.summarize(survey.table, question="asked" if survey.table["asked"][0] else None, progress=False)
        recovered.append(recovery(as_marks(subtree_rows(summary), len(survey.marks)), survey.marks))
        print(f"{file.stem} {recovered[-1]:.3f}", flush=True)
    print(f"mean {np.mean(recovered):.3f}")
