"""Lets `evaluate.load("kpa_map")` work at the root of a checkout. The metric itself is in `metrics/kpa_map`."""

import evaluate

from kpa.runtime.folders import shipped_folder

KpaMap = type(evaluate.load(str(shipped_folder("metrics") / "kpa_map")))
