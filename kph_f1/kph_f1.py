"""Lets `evaluate.load("kph_f1")` work at the root of a checkout. The metric itself is in `metrics/kph_f1`."""

import evaluate

from kpa.runtime.folders import shipped_folder

KphF1 = type(evaluate.load(str(shipped_folder("metrics") / "kph_f1")))
