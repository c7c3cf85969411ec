import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_fixtures(tmp_path, monkeypatch):
    """Adapters name their base by a relative path, and no test may write to the originals."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "fixtures", tmp_path / "fixtures"))
    monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))
