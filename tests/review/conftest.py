from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import kpa
from kpa.pipeline import models

EXAMPLE = Path(__file__).parents[2] / "examples" / "library-survey.csv"
LOAD_ONCE = cache(models.load_model)


@pytest.fixture(autouse=True)
def _the_model_is_loaded_once(monkeypatch):
    monkeypatch.setattr(models, "load_model", LOAD_ONCE)


@pytest.fixture(scope="session")
def comments():
    """The example's, then a copy of the first, one that is markup, and a row without a comment."""
    texts = pd.read_csv(EXAMPLE, dtype=str, keep_default_na=False)["comment"].tolist()
    return [*texts, f" {texts[0]} ", "Parking </script><img src=x onerror=\"document.title='ran'\">", ""]


@pytest.fixture(scope="session")
def first(comments):
    frame = pd.DataFrame(
        {
            "code": ["HOURS", "SUNDAY", "PARK", "WIFI"],
            "text": ["Open for longer", "Open on Sundays", "Parking is hard to find", "The wifi is slow"],
            "parent": ["", "HOURS", "", ""],
        }
    )
    return kpa.summarize(comments, key_points=frame, judge="none", progress=False)


@pytest.fixture
def out(first, tmp_path):
    first.save(tmp_path / "out")
    return tmp_path / "out"
