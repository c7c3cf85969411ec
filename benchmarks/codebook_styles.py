"""How far the counts of the coded surveys depend on the style in which their frames are written.

python -m benchmarks.codebook_styles
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.coded_surveys import ENGLISH_SURVEYS, Survey, counted, read_survey
from kpa.evaluation.coding import mean_f1

SAMPLE = 1200  # answers of each survey

Style = Callable[[int, str], tuple[str, str]]  # from a code's number and label, to its label and definition

STYLES: dict[str, Style] = {
    "Label": lambda _, label: (label, ""),
    "101. Label": lambda number, label: (f"{number}. {label}", ""),
    "Q5 coded - Label": lambda _, label: (f"Q5 coded - {label}", ""),
    "Label (NET)": lambda _, label: (f"{label} (NET)", ""),
    "LABEL": lambda _, label: (label.upper(), ""),
    "a_label": lambda _, label: (label.lower().replace(" ", "_"), ""),
    "Respondent mentions": lambda _, label: (label, f"Respondent mentions {label.lower()}"),
    "Do not use for": lambda _, label: (label, f"{label}. Do not use for general or unclear answers."),
    "Segments in which": lambda _, label: (label, f"Segments in which {label.lower()} is discussed"),
}


def figures(survey: Survey, style: Style) -> tuple[float, float]:
    """F1, and our matches as a multiple of the people's."""
    frame = pd.DataFrame([style(*code) for code in enumerate(survey.labels, 101)], columns=["text", "description"])
    ours = counted(survey, key_points=frame, flat=True)
    return mean_f1(ours, survey.marks), ours.sum() / survey.marks.sum()


if __name__ == "__main__":
    surveys = [read_survey(name).sample(SAMPLE) for name in ENGLISH_SURVEYS]
    print("| style | F1 | matches |\n|---|---|---|")
    for name, style in STYLES.items():
        f1, matches = np.mean([figures(survey, style) for survey in surveys], axis=0)
        print(f"| {name} | {f1:.3f} | {matches:.2f} |", flush=True)
