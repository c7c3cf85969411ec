"""The editor: a small network that reads a wording and says whether it could go into a report."""

from kpa.runtime.classifiers import load_classifier
from kpa.runtime.engines import Engine
from kpa.runtime.folders import shipped_folder

# A flawed point wants editing, and a vague phrase is a poor heading.
CLASSES = CLEAN, FLAWED, SUBJECT, VAGUE, UNUSABLE = "point", "flawed", "theme", "vague", "none"


def load_editor(precision: str, *, english: bool, shared: bool) -> Engine:
    folder = shipped_folder("model_cards") / ("editor" if english else "editor-multilingual")
    return load_classifier(folder, CLASSES, precision, shared=shared)
