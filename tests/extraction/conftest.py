import pytest

from kpa.frame.settings import Settings
from kpa.pipeline.models import Models


@pytest.fixture(scope="module")
def readers():
    return Models(Settings(), None, progress=False, shared=False).readers()
